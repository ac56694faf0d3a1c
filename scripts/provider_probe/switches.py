"""Finds the side effects that depend on a switch: a top-level argument that is true or false.

An update of a launch template leaves `default_version` unknown only while `update_default_version` is true.
"""

from .catalogue import LEFT_EMPTY
from .drafts import Draft
from .questions import answers, side_by_side
from .scenes import REPLACE, UPDATE, Scene, Stage, halves
from .schema import OPTIONAL_COMPUTED, Node
from .values import UNKNOWN, Path


def find_switched(stage: Stage, base: Draft, updating: list[Node]) -> dict[Path, dict[str, str]]:
    """For each of the arguments, which update in place, the attributes that a switch affects, and that switch.

    The switch is left empty for an attribute that several affect.
    """
    switches = [node for node in stage.root.children.values()
                if node.type == "bool" and node.settable and not node.write_only]
    # A computed argument that is set cannot turn unknown, and would hide the side effect.
    causes = [node for node in updating if len(node.path) == 1 and not node.nesting and node not in switches
              and (node.role != OPTIONAL_COMPUTED or base.sets(node))]
    if not switches or not causes:
        return {}
    draft = base.adding(node.path for node in causes)

    def affected(on: list[Node], off: list[Node]) -> set[str] | None:
        """What updates leave unknown with the switches so, or None if the provider refuses that. `on` prevails."""
        values = {node.path: node in on for node in on + off}
        scene = stage.scene(stage.valid(draft.adding(values).setting(values), on[0].path if on else ()), ())
        if scene is None or any(not scene.draft.sets(node) for node in on):
            return None
        return _all_side_effects(stage, scene, [node for node in causes if scene.draft.sets(node)])

    with_all = affected(switches, [])
    if with_all == set():
        return {}
    # One that is unset may be true by default.
    needed = [node for node in switches if base.sets(node) or stage.when_unset.get(node.path) != {LEFT_EMPTY}]
    with_none = affected([], needed)
    if with_none is None or with_all is not None and with_all <= with_none:
        return {}
    effects = {node: (affected([node], needed) or set()) - with_none for node in switches}
    found: dict[Path, dict[str, str]] = {}
    for switch, names in effects.items():
        on = {node.path: node is switch for node in [switch, *needed]}
        others = [node for node in updating if node is not switch and node.name not in names] if names else []
        for scene, nodes in stage.scenes_for(base.adding(on).setting(on), others):
            for path, unknowns in _side_effects(stage, scene, nodes):
                for name in unknowns & names:
                    is_shared = sum(name in theirs for theirs in effects.values()) > 1
                    found.setdefault(path, {})[name] = "" if is_shared else switch.name
    return found


def _all_side_effects(stage: Stage, scene: Scene, nodes: list[Node]) -> set[str]:
    """Whose each one is does not matter yet, so a group is halved only if it gives no update."""
    found: set[str] = set()
    pending = [nodes]
    while pending:
        group = pending.pop()
        outcome = stage.attempt(scene, {node.path: UNKNOWN for node in group})
        if outcome and outcome.action == UPDATE:
            found |= outcome.unknowns
        elif len(group) > 1 and (outcome is None or outcome.action == REPLACE):
            pending += halves(group)
    return found


def _side_effects(stage: Stage, scene: Scene, nodes: list[Node]) -> list[tuple[Path, frozenset[str]]]:
    return [(path, outcome.unknowns) for group in side_by_side(nodes)
            for path, outcome in answers(stage, scene, {node.path: UNKNOWN for node in group})
            if outcome.action == UPDATE]
