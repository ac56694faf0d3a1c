"""What the probe needs from a provider, however that provider is run."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from .schema import Node
from .values import Path, Steps


class ProbeError(Exception):
    """The run cannot go on. The message says what to do."""


@dataclass(frozen=True)
class Complaint:
    """An error diagnostic."""

    path: Path
    text: str


@dataclass
class Plan:
    planned: Any = None  # None when the provider gave no answer.
    requires_replace: list[Steps] = field(default_factory=list)
    complaints: list[Complaint] = field(default_factory=list)
    crashed: bool = False
    api_calls: int = 0


class Planner(Protocol):
    resource_types: list[str]

    def schema(self, resource_type: str) -> Node: ...

    def validate(self, resource_type: str, config: Any) -> list[Complaint]: ...

    def plan(self, resource_type: str, prior: Any, proposed: Any, config: Any) -> Plan: ...
