"""Finds the attributes that a provider works out from an argument while it plans a create.

A service account's `email` is known in the plan, so a replacement keeps it, unless `account_id` is what changed.
"""

from typing import Any

from .drafts import Draft
from .scenes import Stage
from .schema import OPTIONAL_COMPUTED, Node
from .values import UNKNOWN, Path, has_unknown


def find_derived(stage: Stage, base: Draft, arguments: list[Node]) -> dict[Path, tuple[str, ...]]:
    """For each of these top-level arguments, the attributes that follow it. A `?` marks one that did not always."""
    given = [node for node in arguments if node.role != OPTIONAL_COMPUTED or base.sets(node)]
    draft = base.adding(node.path for node in given if not node.required)
    if draft != base:
        draft = stage.valid(draft, ())
    reference = stage.create(draft) if arguments else None
    if reference is None and draft != base:
        draft, reference = base, stage.create(base)
    if reference is None:
        return {}
    watched = {name: value for name, value in reference.items() if value not in (None, "", [], {})
               and not has_unknown(value) and stage.root.children[name].computed
               and not draft.sets(stage.root.children[name])}

    def create(changes: dict[Path, Any]) -> Any:
        return stage.create(draft.adding(changes).setting(changes))

    def moved(group: list[Node]) -> dict[str, Any] | None:
        names = watched.keys() - {node.name for node in group}
        planned = create({node.path: UNKNOWN for node in group}) if group and names else reference
        return planned and {name: planned[name] for name in sorted(names) if planned[name] != watched[name]}

    found = {}
    computed = [node for node in arguments if node not in given]
    # Setting a computed argument hides that it is itself derived, so those are asked about apart.
    for group in ([node for node in given if draft.sets(node)], computed):
        if moved(group) == {}:
            continue
        for node in group:
            if attributes := moved([node]):
                first, second = (create({node.path: stage.samples.value(node, side)}) for side in (0, 1))
                found[node.path] = tuple(
                    name if has_unknown(value) and first and second and first[name] != second[name] else name + "?"
                    for name, value in attributes.items())
    return found
