"""Decides which changes to try on one resource type, and in which scenes."""

import collections
from dataclasses import dataclass, field, replace
from typing import Any

from .drafts import ONE_MORE, Draft
from .samples import shaped
from .scenes import NO_CHANGE, REPLACE, UPDATE, Outcome, Scene, Stage
from .schema import BLOCK, OPTIONAL_COMPUTED, Node
from .values import UNKNOWN, Path

MAX_SCHEMA_NODES = 1000  # One plan of a larger schema takes up to seconds, so only its top level is probed.


@dataclass(frozen=True)
class Limits:
    depth: int = 3  # Levels of blocks that are entered.
    paths: int = 100  # Nested paths of one type, past which only top-level blocks are entered.


@dataclass
class Trials:
    """The answers for one argument."""

    unknown: list[Outcome] = field(default_factory=list)
    element_unknown: list[Outcome] = field(default_factory=list)
    known: list[Outcome] = field(default_factory=list)

    @property
    def only_updates(self) -> bool:
        outcomes = self.unknown + self.element_unknown + self.known
        return bool(self.unknown) and all(outcome.letter == UPDATE and not outcome.unknowns for outcome in outcomes)


class Survey:
    def __init__(self, stage: Stage, limits: Limits = Limits()) -> None:
        self.stage = stage
        self.trials: dict[Path, Trials] = collections.defaultdict(Trials)
        self._huge = stage.root.larger_than(MAX_SCHEMA_NODES)
        self.entered = [stage.root] if self._huge else _blocks_to_enter(stage.root, limits)
        self._base = Draft(0)
        self._revealing: Draft | None = None  # Sets something (`publish`) that makes updates spread further.
        self.answered = False

    def run(self) -> None:
        stage = self.stage
        stage.learn_values(Draft(0).adding(node.path for block in self.entered for node in _arguments(block)
                                           if not node.nesting))
        if self._huge:
            self._probe_huge()
        else:
            self._probe_all()
        self.answered |= any(item.unknown or item.known for item in self.trials.values())

    def _probe_huge(self) -> None:
        leaves = [node for node in _arguments(self.stage.root) if not node.nesting and node.role != OPTIONAL_COMPUTED]
        self.stage.note_create(self._base)
        scene = self._full_scene((), leaves, 0)
        self._try_all(scene, leaves, [node for node in leaves if not node.required])
        for node in _arguments(self.stage.root):
            if node.role == OPTIONAL_COMPUTED and not node.nesting and not isinstance(node.type, list):
                self._try(self._sparse_scene(node), node)

    def _probe_all(self) -> None:
        stage = self.stage
        self._base = stage.valid(Draft(0), ())
        scene = stage.scene(self._base, ()) or stage.scene(replace(self._base, side=1), ())
        if scene:
            self._base = scene.draft
        self._probe_top_level(scene)
        for block in self.entered[1:]:
            self._probe_block(block)
        self.answered = scene is not None
        for path in sorted(self._base.chosen):
            if path not in stage.when_unset:
                stage.note_create(self._base.dropping(path))

    def _probe_top_level(self, least: Scene | None) -> None:
        """Each argument is tried with as few others set as possible, then with as many, from the other value."""
        arguments = _arguments(self.stage.root)
        for node in arguments:
            self._try(least if least and least.draft.sets(node) else self._sparse_scene(node), node)
        leaves = [node for node in arguments if not node.nesting]
        side = 1 - self._base.side
        full = self._full_scene((), leaves, side)
        derived = self._derived()
        self._try_all(full, leaves, [node for node in leaves if self.trials[node.path].only_updates])
        if full and self._derived() != derived:
            self._revealing = full.draft
        for node in leaves:
            if full is None or not full.draft.sets(node):  # It conflicts with another, which must give way.
                draft = full and self.stage.valid(full.draft.adding([node.path]), node.path)
                self._try(draft and self.stage.scene(draft, node.path) or self._sparse_scene(node, side), node)

    def _probe_block(self, block: Node) -> None:
        arguments = _arguments(block)
        leaves = [node for node in arguments if not node.nesting]
        for side in (0, 1) if leaves else ():
            likely = [node for node in leaves if side == 0 or self.trials[node.path].only_updates]
            self._try_all(self._full_scene(block.path, leaves, side), leaves, likely)
        # In a set, one forcing argument that is set makes any change to the element force.
        in_set = any(node.nesting == "set" for node in self.entered if node.path == block.path[:len(node.path)])
        for node in arguments:
            outcomes = self.trials[node.path].unknown
            if not outcomes or in_set and any(outcome.action == REPLACE for outcome in outcomes):
                self._try(self._sparse_scene(node), node)

    def _sparse_scene(self, node: Node, side: int | None = None) -> Scene | None:
        draft = self._base.adding([node.path])
        if side is not None:
            draft = replace(draft, side=side)
        if self._base.chosen or node.nesting:
            draft = self.stage.valid(draft, node.path)
        return self.stage.scene(draft, node.path)

    def _full_scene(self, block: Path, leaves: list[Node], side: int) -> Scene | None:
        # Setting what a provider derives from other arguments (`tags_all`) would hide that it does.
        derived = self._derived()
        paths = [node.path for node in leaves if not node.write_only and (block or node.name not in derived)]
        base = self._revealing if self._revealing and self._revealing.side == side else self._base
        draft = replace(base, side=side).adding([block, *paths])
        return self.stage.scene(self.stage.valid(draft, block), block)

    def _derived(self) -> set[str]:
        return {name for item in self.trials.values() for outcome in item.unknown for name in outcome.unknowns}

    def _try_all(self, scene: Scene | None, nodes: list[Node], likely_updates: list[Node]) -> None:
        if scene is None:
            return
        group = [node for node in likely_updates if scene.draft.sets(node)]
        done = group if len(group) > 1 and self._try_together(scene, group) else []
        for node in nodes:
            if scene.draft.sets(node) and node not in done:
                self._try(scene, node)

    def _try(self, scene: Scene | None, node: Node) -> None:
        if scene is None:
            return
        trials = self.trials[node.path]
        unknown = self._ask(scene, node, [UNKNOWN])
        trials.unknown += unknown
        if isinstance(node.type, list):
            element = self._ask(scene, node, [shaped(node.type, UNKNOWN)])
            trials.element_unknown += element
            unknown = unknown + element
        ignored = bool(unknown) and all(outcome.action == NO_CHANGE for outcome in unknown)
        # Two made-up values may mean the same to the provider, which says nothing about real ones.
        trials.known += [outcome for outcome in self._ask(scene, node, self._other_values(scene, node))
                         if outcome.action != NO_CHANGE or ignored and not node.nesting]

    def _ask(self, scene: Scene, node: Node, values: list[Any]) -> list[Outcome]:
        outcomes = (self.stage.attempt(scene, {node.path: value}) for value in values)
        return [outcome for outcome in outcomes if outcome]

    def _other_values(self, scene: Scene, node: Node) -> list[Any]:
        if node.nesting:
            grows = node.nesting in ("list", "set", "map") and node.max_items != max(node.min_items, 1)
            removed = [] if node.required or node.unset() is None and node.role == BLOCK else [node.wrap([])]
            return [value for value in removed if value is not None] + ([ONE_MORE] if grows else [])
        samples = scene.samples
        current = scene.draft.overrides.get(node.path, samples.value(node, scene.draft.side))
        values = [samples.value(node, side) for side in (0, 1, -1)]
        return [value for index, value in enumerate(values) if value != current and value not in values[:index]]

    def _try_together(self, scene: Scene, nodes: list[Node]) -> bool:
        """Most arguments update in place. If several do so at once, there is no need to ask of each."""
        others = {node.path: self._other_values(scene, node) for node in nodes}
        questions = {
            "unknown": {node.path: UNKNOWN for node in nodes},
            "element_unknown": {node.path: shaped(node.type, UNKNOWN) for node in nodes if isinstance(node.type, list)},
            "known": {path: values[0] for path, values in others.items() if values},
        }
        answers = []
        for kind, changes in questions.items():
            if changes:
                outcome = self.stage.attempt(scene, changes)
                if outcome is None or outcome.action == REPLACE or outcome.unknowns or outcome.asked_api:
                    return False
                if outcome.action == UPDATE and outcome.changed != set(changes):
                    return False
                if outcome.action == UPDATE or kind != "known":
                    answers += [(path, kind, outcome) for path in changes]
        for path, kind, outcome in answers:
            getattr(self.trials[path], kind).append(outcome)
        return True


def _arguments(block: Node) -> list[Node]:
    # No object's attribute flows into `timeouts` in practice, so it is not worth its plans.
    return [node for node in block.children.values() if node.settable and node.path != ("timeouts",)]


def _blocks_to_enter(root: Node, limits: Limits) -> list[Node]:
    """Breadth first, so that the limits cut off the deepest blocks."""
    entered, budget = [root], limits.paths
    for block in entered:
        for node in _arguments(block):
            if node.nesting and len(node.path) <= limits.depth and (block is root or len(node.children) <= budget):
                budget -= len(node.children)
                entered.append(node)
    return entered
