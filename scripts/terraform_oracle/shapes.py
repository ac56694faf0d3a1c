"""What the generator knows about a value: enough to write expressions over it that cannot fail."""
from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    """A string that is never null or empty, so that the generator knows how each test on it comes out."""


@dataclass(frozen=True)
class Series:
    """A list or tuple, or the instances of a block with `count`."""
    size: int
    element: Shape = Text()


@dataclass(frozen=True)
class Table:
    """A map, or the instances of a block with `for_each`."""
    keys: tuple[str, ...]
    element: Shape = Text()


@dataclass(frozen=True)
class Record:
    """An object, or one instance of a resource or module."""
    fields: tuple[tuple[str, Shape], ...]


Shape = Text | Series | Table | Record


@dataclass(frozen=True)
class Value:
    """An HCL expression and the shape of its result."""
    code: str
    shape: Shape = Text()


def size_of(shape: Shape) -> int:
    if isinstance(shape, Series):
        return shape.size
    return len(shape.keys) if isinstance(shape, Table) else 1


def keys_of(shape: Shape) -> tuple[str, ...]:
    return shape.keys if isinstance(shape, Table) else ()


def element_of(shape: Shape) -> Shape:
    return shape.element if isinstance(shape, (Series, Table)) else shape


def holds(shape: Shape, kinds: tuple[type, ...]) -> bool:
    """Whether a value of one of these kinds can be reached. An empty collection leads nowhere."""
    if size_of(shape) == 0:
        return False
    if isinstance(shape, kinds):
        return True
    if isinstance(shape, Record):
        return any(holds(field, kinds) for _, field in shape.fields)
    return not isinstance(shape, Text) and holds(shape.element, kinds)


def text_paths(shape: Shape) -> list[str]:
    """Every traversal of literal steps that leads to a string."""
    if isinstance(shape, Record):
        return [f".{name}{rest}" for name, field in shape.fields for rest in text_paths(field)]
    if isinstance(shape, Series):
        return [f"[{index}]{rest}" for index in range(shape.size) for rest in text_paths(shape.element)]
    if isinstance(shape, Table):
        return [f'["{key}"]{rest}' for key in shape.keys for rest in text_paths(shape.element)]
    return [""]
