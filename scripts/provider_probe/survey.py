"""Decides which changes to try on one resource type, and in which scenes."""

import collections
from dataclasses import dataclass, field, replace
from functools import cached_property

from .catalogue import MAY_UPDATE, NO_ANSWER, Fact, Facts
from .derived import find_derived
from .drafts import Draft
from .questions import side_by_side, try_arguments
from .scenes import CONDITIONAL, REPLACE, UPDATE, Scene, Stage
from .schema import Node
from .switches import find_switched
from .trials import Trials
from .values import Path, is_within

FULL_DEPTH = 9
MAX_SCHEMA_NODES = 1500  # One plan of a larger schema takes up to seconds, so only its top level is probed.
_MAX_OTHER_BASES = 12


@dataclass(frozen=True)
class Brief:
    """How far to go, and what earlier probes of the type have found."""

    depth: int = FULL_DEPTH  # Levels of blocks that are entered.
    kept: Facts = field(default_factory=lambda: Facts([]))  # From this version: these are not asked again.
    # From another version. A first answer that agrees with one of these gets no further trials.
    expected: Facts = field(default_factory=lambda: Facts([]))


class Survey:
    def __init__(self, stage: Stage, brief: Brief = Brief()) -> None:
        self.stage, self.brief = stage, brief
        self.trials: dict[Path, Trials] = collections.defaultdict(Trials)
        self.derived: dict[Path, tuple[str, ...]] = {}
        self.switched: dict[Path, dict[str, str]] = {}
        self._huge = stage.root.larger_than(MAX_SCHEMA_NODES)
        self.depth = 0 if self._huge else brief.depth
        self.entered = [stage.root]
        for block in self.entered:
            self.entered += [node for node in _arguments(block) if node.nesting
                             and (len(node.path) <= self.depth or brief.kept.has_entered(node.path))]
        self._base = Draft(0)
        self.answered = False
        # Setting what an update leaves unknown (`tags_all`) would hide that it does.
        self._affected = brief.kept.affected | brief.expected.affected

    def run(self) -> None:
        stage, brief = self.stage, self.brief
        nodes = sorted((node for block in self.entered for node in _arguments(block)
                        if not node.nesting or node in self.entered), key=lambda node: node.path)
        top_level = [node for node in _arguments(stage.root) if not node.nesting]
        in_blocks = [node for node in nodes if node not in top_level and self._is_open(node)]
        stage.spreading = {node.name for node in top_level
                           if brief.kept[node.path].side_effects or brief.expected[node.path].side_effects}
        stage.learn_values(Draft(0).adding(node.path for node in top_level + in_blocks if not node.nesting))
        least = self._find_base()
        self._probe_top_level(least, [node for node in top_level if self._is_open(node)])
        if least:
            self._probe_blocks(in_blocks)
        self.answered = least is not None or any(item.unknown or item.known for item in self.trials.values())
        for path in sorted(self._base.chosen):
            if path not in stage.when_unset:
                stage.note_create(self._base.dropping(path))
        if least and not self._huge:
            forcing = [node for node in top_level if {REPLACE, CONDITIONAL} & set(self._fact(node).responses)]
            updating = [node for node in nodes if self._fact(node).on_unknown in (UPDATE, MAY_UPDATE)]
            self.derived = find_derived(stage, self._base, forcing)
            self.switched = find_switched(stage, self._base, updating)

    def _is_open(self, node: Node) -> bool:
        """Whether it lies within the depth, and has no answer yet."""
        blocks = len(node.path) if node.nesting else len(node.path) - 1
        return blocks <= self.depth and self.brief.kept[node.path].responses == (NO_ANSWER, NO_ANSWER)

    def _fact(self, node: Node) -> Fact:
        return self.trials[node.path].fact(node, [self.brief.kept[node.path]])

    def _find_base(self) -> Scene | None:
        """The scene with the fewest arguments. Some types need one that their schema calls optional."""
        stage = self.stage
        self._base = stage.valid(Draft(0), ())
        scene = stage.scene(self._base, ()) or stage.scene(replace(self._base, side=1), ())
        if scene is None and not self._huge:
            optional = [node for node in _arguments(stage.root) if not self._base.sets(node)]
            # Those that an earlier probe got an answer for come first.
            optional.sort(key=lambda node: self.brief.kept[node.path].on_unknown == NO_ANSWER
                          and self.brief.expected[node.path].on_unknown == NO_ANSWER)
            scene = next(filter(None, map(self._sparse_scene, optional[:_MAX_OTHER_BASES])), None)
        if scene:
            self._base = scene.draft
        return scene

    @cached_property
    def _opposite(self) -> Draft:
        """The base for scenes of the other values. If the provider refuses its own, it keeps those it has."""
        stage, base = self.stage, self._base
        draft = replace(base, side=1 - base.side)
        if scene := stage.scene(draft, ()):
            return scene.draft
        return draft.setting({node.path: stage.samples.value(node, base.side) for block in self.entered
                              for node in _arguments(block) if not node.nesting and stage.holds(base, node.path)
                              and node.path not in base.overrides})

    def _probe_top_level(self, least: Scene | None, leaves: list[Node]) -> None:
        """Each argument is tried with as few others set as possible, then with as many, from the other value.

        That takes a scene for each argument. So those that another version has facts for are first tried together, in
        two shared scenes, and get scenes of their own only if the answer differs.
        """
        expected = self.brief.expected
        screened = [node for node in leaves if least and (self._huge or expected[node.path] != Fact())]
        self._try_together(screened)
        doubtful = [node for node in leaves if node not in screened or not self._huge and not self._is_expected(node)]
        for node in doubtful:
            self.trials.pop(node.path, None)
            scene = least if least and least.draft.sets(node) else self._sparse_scene(node)
            self._try(scene, [node])
        if not doubtful:
            return
        self._affected |= {name for node in doubtful for name in self._fact(node).affected}
        side = 1 - self._base.side
        others = [node.path for node in _arguments(self.stage.root)
                  if not node.nesting and not node.write_only and node.name not in self._affected]
        full = self.stage.scene(self.stage.valid(replace(self._base, side=side).adding(others), ()), ())
        for node in doubtful:
            scene = full
            if full and not full.draft.sets(node):  # It conflicts with another, which must give way.
                scene = self.stage.scene(self.stage.valid(full.draft.adding([node.path]), node.path), node.path)
            self._try(scene or self._sparse_scene(node, side), [node])

    def _is_expected(self, node: Node) -> bool:
        found, expected = self._fact(node), self.brief.expected[node.path]
        # What depends on a switch is looked for later.
        unswitched = {effect.partition("?")[0] for effect in expected.side_effects if "?" not in effect[:-1]}
        return found.responses == expected.responses and unswitched <= found.affected <= expected.affected

    def _probe_blocks(self, nodes: list[Node]) -> None:
        self._try_together(nodes)
        for node in nodes:
            # In a set, one forcing argument that is set makes any change to the element force.
            in_set = any(block.nesting == "set" for block in self.entered if is_within(node.path[:-1], block.path))
            found, expected = self._fact(node).on_unknown, self.brief.expected[node.path].on_unknown
            is_doubtful = in_set and found == REPLACE and not node.required or expected not in (found, NO_ANSWER)
            if is_doubtful and not node.nesting:
                self._try(self._sparse_scene(node), [node])

    def _try_together(self, nodes: list[Node]) -> None:
        if not nodes:
            return
        # Set along with the others, these would hide side effects or conflict with their plain twins.
        apart = [node for node in nodes if node.write_only or len(node.path) == 1 and node.name in self._affected]
        for base in (self._base, self._opposite):
            # A block's own questions, whether it is unknown, absent or repeated, do not depend on the side.
            asked = [node for node in nodes if base is self._base or not node.nesting]
            for group in ([node for node in asked if node not in apart], [node for node in asked if node in apart]):
                for scene, members in self.stage.scenes_for(base, group):
                    self._try(scene, members)
                    if base is self._base:
                        self._note_unset(members)

    def _note_unset(self, nodes: list[Node]) -> None:
        """With the blocks around them empty, a create shows what is left in these when they are unset."""
        for level in sorted({len(node.path) for node in nodes} - {1}):
            self.stage.note_create(self._base.adding(node.path[:-1] for node in nodes if len(node.path) == level))

    def _sparse_scene(self, node: Node, side: int | None = None) -> Scene | None:
        draft = self._base.adding([node.path])
        if side is not None:
            draft = replace(draft, side=side)
        if self._base.chosen or node.nesting or len(node.path) > 1:
            draft = self.stage.valid(draft, node.path)
        return self.stage.scene(draft, node.path)

    def _try(self, scene: Scene | None, nodes: list[Node]) -> None:
        if scene:
            for group in side_by_side(nodes):
                try_arguments(self.stage, scene, group, self.trials)


def _arguments(block: Node) -> list[Node]:
    # No object's attribute flows into `timeouts` in practice, so it is not worth its plans.
    return [node for node in block.children.values() if node.settable and node.path != ("timeouts",)]
