"""Terraform values in their msgpack form: plain Python data, plus a marker for unknown."""

from typing import Any, Sequence

import msgpack

Path = tuple[str, ...]
Steps = Sequence[str | int]

UNKNOWN: Any = msgpack.ExtType(0, b"\0")


def pack(value: Any) -> bytes:
    return bytes(msgpack.packb(value))


def unpack(data: bytes) -> Any:
    # Every extension type is an unknown value, with or without refinements.
    return msgpack.unpackb(data, ext_hook=lambda code, payload: UNKNOWN)


def dynamic(text: str) -> list[Any]:
    """A string in an attribute that takes any type, where the type travels with the value."""
    return [b'"string"', text]


def is_within(path: Path, outer: Path) -> bool:
    return path[:len(outer)] == outer


def has_unknown(value: Any) -> bool:
    pending = [value]
    while pending:
        part = pending.pop()
        if part is UNKNOWN:
            return True
        if isinstance(part, dict):
            pending.extend(part.values())
        elif isinstance(part, list):
            pending.extend(part)
    return False


def differs_at(prior: Any, planned: Any, steps: Steps) -> bool:
    """Terraform honours a provider's request for replacement only where this holds."""
    before, after = _follow(prior, steps), _follow(planned, steps)
    return bool(before != after)


def _follow(value: Any, steps: Steps) -> Any:
    for step in steps:
        if value is UNKNOWN:
            break
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value
