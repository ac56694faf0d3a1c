"""A resource type's schema as one tree, whether a level is a block, a nested attribute or an object type."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Callable

from .values import UNKNOWN, Path

REQUIRED, OPTIONAL, OPTIONAL_COMPUTED, COMPUTED, BLOCK = "r", "o", "b", "c", "k"
MAP_KEY = "probe"


@dataclass(eq=False)
class Node:
    path: Path
    role: str
    type: Any = None  # In Terraform's JSON notation; None where the node has children instead.
    nesting: str = ""  # single, group, list, set or map; empty for a leaf.
    min_items: int = 0
    max_items: int = 0
    write_only: bool = False
    # Children are read on demand: a few schemas have hundreds of thousands of nodes.
    load: Callable[[], list["Node"]] = field(default=list, repr=False)

    @cached_property
    def children(self) -> dict[str, "Node"]:
        return {child.name: child for child in sorted(self.load(), key=lambda child: child.name)}

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def required(self) -> bool:
        return self.role == REQUIRED or self.min_items > 0

    @property
    def computed(self) -> bool:
        return self.role in (OPTIONAL_COMPUTED, COMPUTED)

    @property
    def settable(self) -> bool:
        # The legacy SDK declares every `id` optional, and then refuses a configuration that sets it.
        return self.role != COMPUTED and not (self.path == ("id",) and self.role == OPTIONAL_COMPUTED)

    def find(self, path: Path) -> "Node | None":
        node = self
        for name in path:
            if name not in node.children:
                return None
            node = node.children[name]
        return node

    def wrap(self, objects: list[Any]) -> Any:
        """This node's value, given its objects."""
        if self.nesting in ("list", "set"):
            return objects
        if self.nesting == "map":
            return {f"{MAP_KEY}{index}": item for index, item in enumerate(objects)}
        return objects[0] if objects else None

    def objects(self, value: Any) -> list[Any]:
        """The known objects in a value of this node."""
        if value is None or value is UNKNOWN:
            return []
        items = value if self.nesting in ("list", "set") else value.values() if self.nesting == "map" else [value]
        return [item for item in items if isinstance(item, dict)]

    def unset(self) -> Any:
        """What Terraform sends for this node when the configuration leaves it out."""
        if self.role != BLOCK:
            return None
        if self.nesting == "group":
            return {name: child.unset() for name, child in self.children.items()}
        return self.wrap([])

    def values_at(self, value: Any, path: Path) -> list[Any]:
        """The values at a path below this node, over all the objects on the way."""
        node, found = self, [value]
        for name in path:
            found = [item.get(name) for parent in found for item in node.objects(parent)]
            node = node.children[name]
        return found

    def larger_than(self, limit: int) -> bool:
        pending, count = [self], 0
        while pending and count <= limit:
            children = pending.pop().children
            count += len(children)
            pending.extend(child for child in children.values() if child.nesting)
        return count > limit


def role_of(required: bool, optional: bool, computed: bool) -> str:
    if required:
        return REQUIRED
    if optional:
        return OPTIONAL_COMPUTED if computed else OPTIONAL
    return COMPUTED


def attribute_node(path: Path, role: str, value_type: Any, write_only: bool = False) -> Node:
    """Object types get children, since the legacy SDK presents some blocks (`ingress`, `route`) so."""
    nesting, element = "single", value_type
    if isinstance(value_type, list) and value_type[0] in ("list", "set", "map"):
        nesting, element = value_type
    if not (isinstance(element, list) and element[0] == "object"):
        return Node(path, role, value_type, write_only=write_only)
    inner = COMPUTED if role == COMPUTED else OPTIONAL
    return Node(path, role, nesting=nesting, write_only=write_only,
                load=lambda: [attribute_node(path + (name,), inner, item) for name, item in element[1].items()])
