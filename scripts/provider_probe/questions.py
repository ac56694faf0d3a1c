"""Asks about many arguments of one scene in few plans.

A plan costs about the same however much changes in it, and it names the paths that force replacement. So all are
changed at once, and a group is split until each part gets one answer. With `name` and `zone` forcing and thirty other
arguments updating, that is three plans: of all, of the two, and of the thirty.
"""

from typing import Any, Iterator

from .drafts import ONE_MORE
from .samples import shaped
from .scenes import NO_CHANGE, REPLACE, UPDATE, Outcome, Scene, Stage, halves
from .schema import BLOCK, Node
from .trials import Trials
from .values import UNKNOWN, Path, has_unknown, is_within

Changes = dict[Path, Any]


def side_by_side(nodes: list[Node]) -> list[list[Node]]:
    """Groups in which no node is within another, so that all can change at once."""
    levels = sorted({len(node.path) for node in nodes if node.nesting})
    blocks = [[node for node in nodes if node.nesting and len(node.path) == level] for level in levels]
    return [[node for node in nodes if not node.nesting], *blocks]


def try_arguments(stage: Stage, scene: Scene, nodes: list[Node], trials: dict[Path, Trials]) -> None:
    """Adds to `trials` what follows when each of these, which lie side by side, turns unknown, and when it changes."""
    whole = dict(answers(stage, scene, {node.path: UNKNOWN for node in nodes}))
    element = dict(answers(stage, scene, {node.path: shaped(node.type, UNKNOWN) for node in nodes
                                          if isinstance(node.type, list)}))
    for path, outcome in whole.items():
        trials[path].unknown.append(outcome)
    for path, outcome in element.items():
        trials[path].element_unknown.append(outcome)
    ignored = {node.path for node in nodes if not node.nesting
               and {found[node.path].action for found in (whole, element) if node.path in found} == {NO_CHANGE}}
    others = {node.path: _other_values(scene, node) for node in nodes}
    for turn in range(max(map(len, others.values()), default=0)):
        changes = {path: values[turn] for path, values in others.items() if turn < len(values)}
        for path, outcome in answers(stage, scene, changes):
            # Two made-up values may mean the same to the provider, which says nothing about real ones.
            if outcome.action != NO_CHANGE or path in ignored:
                trials[path].known.append(outcome)


def answers(stage: Stage, scene: Scene, changes: Changes) -> Iterator[tuple[Path, Outcome]]:
    """The outcome of each change, where the provider gives one."""
    # What has had side effects before is likely to again, and would only spoil a group.
    pending = [[path] for path in changes if path[0] in stage.spreading]
    pending.append([path for path in changes if path[0] not in stage.spreading])
    while pending:
        group = pending.pop()
        outcome = stage.attempt(scene, {path: changes[path] for path in group}) if group else None
        if len(group) > 1 and (parts := _parts(group, outcome, has_unknown(changes[group[0]]))):
            pending += parts
        elif outcome:
            if outcome.action == UPDATE and outcome.unknowns and len(group) == 1:
                stage.spreading.add(group[0][0])
            yield from ((path, outcome) for path in group)


def _parts(group: list[Path], outcome: Outcome | None, side_effects_count: bool) -> list[list[Path]]:
    """The groups to ask about next; none if the outcome holds for every member."""
    if outcome is None or outcome.asked_api:
        return halves(group)
    if outcome.action == REPLACE:
        named = [path for path in group if any(is_within(forced, path) for forced in outcome.forced)]
        # A provider's path stops at a set, so it does not say which argument of the element forces.
        in_set = [path for path in group if any(is_within(path, forced) for forced in outcome.forced)]
        if named == group:
            return []
        if not named and in_set == group:
            return [[path] for path in group]
        suspects = named or in_set
    elif outcome.action == UPDATE:
        suspects = [path for path in group if path in outcome.changed]
        if suspects == group:
            return halves(group) if outcome.unknowns and side_effects_count else []
    else:
        return []
    return [suspects, [path for path in group if path not in suspects]] if suspects else halves(group)


def _other_values(scene: Scene, node: Node) -> list[Any]:
    if node.nesting:
        grows = node.nesting in ("list", "set", "map") and node.max_items != max(node.min_items, 1)
        removed = [] if node.required or node.unset() is None and node.role == BLOCK else [node.wrap([])]
        return [value for value in removed if value is not None] + ([ONE_MORE] if grows else [])
    samples = scene.samples
    current = scene.draft.overrides.get(node.path, samples.value(node, scene.draft.side))
    values = [samples.value(node, side) for side in (0, 1, -1)]
    return [value for index, value in enumerate(values) if value != current and value not in values[:index]]
