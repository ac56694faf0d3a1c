"""The catalogue file: a header, then one line of facts for each resource type."""

import pathlib
import re
from dataclasses import dataclass, field

from .planner import ProbeError
from .values import Path

MAY_UPDATE, NO_ANSWER, NOT_APPLICABLE = "M", "?", "-"
# What a create leaves in an attribute that the configuration does not set.
LEFT_UNKNOWN, LEFT_EMPTY, LEFT_DEFAULT = "u", "n", "d"

_MAGIC = "tfreach-catalogue"
_FORMATS = ("1", "2")
_ENTRY = re.compile(r"(?P<path>[^:]+):\w(?P<letters>\S{3})(>(?P<side_effects>[^=]+))?(=(?P<derived>.+))?")


@dataclass(frozen=True)
class Fact:
    on_unknown: str = NO_ANSWER
    on_change: str = NO_ANSWER
    when_unset: str = NO_ANSWER
    side_effects: tuple[str, ...] = ()  # Each is NAME, NAME? or NAME?SWITCH.
    derived: tuple[str, ...] = ()  # Each is NAME or NAME?.

    @property
    def responses(self) -> tuple[str, str]:
        return self.on_unknown, self.on_change

    @property
    def affected(self) -> set[str]:
        """The attributes that an update may leave unknown."""
        return {effect.partition("?")[0] for effect in self.side_effects}

    def entry(self, path: Path, role: str) -> str:
        lists = [sign + ",".join(names) for sign, names in ((">", self.side_effects), ("=", self.derived)) if names]
        return f"{'.'.join(path)}:{role}{self.on_unknown}{self.on_change}{self.when_unset}{''.join(lists)}"


class Facts:
    """The entries of one line, by path."""

    def __init__(self, entries: list[str]) -> None:
        self._listed: dict[Path, Fact] = {}
        for entry in entries:
            parts = _ENTRY.fullmatch(entry)
            if parts is None:
                raise ProbeError(f"{entry!r} is not a fact; correct the catalogue that has it, or name another")
            on_unknown, on_change, when_unset = list(parts["letters"])
            lists = [tuple(parts[name].split(",")) if parts[name] else () for name in ("side_effects", "derived")]
            self._listed[tuple(parts["path"].split("."))] = Fact(on_unknown, on_change, when_unset, *lists)
        self._blocks = {path[:end] for path in self._listed for end in range(1, len(path))}

    def __getitem__(self, path: Path) -> Fact:
        """A path that is not listed has the fact of the nearest block around it that is."""
        return next((self._listed[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self._listed), Fact())

    def has_entered(self, block: Path) -> bool:
        return block in self._blocks or self[block] != Fact()

    @property
    def affected(self) -> set[str]:
        return {name for fact in self._listed.values() for name in fact.affected}


@dataclass
class Catalogue:
    source: str
    version: str
    type_count: int
    types: dict[str, list[str]] = field(default_factory=dict)
    # The `--depth` of each type's probe. Format 1 has none: it lacks derived attributes and switches at any depth.
    depths: dict[str, int] = field(default_factory=dict)

    @property
    def header(self) -> str:
        return f"{_MAGIC}\t{_FORMATS[-1]}\t{self.source}\t{self.version}\t{self.type_count}"

    def text(self) -> str:
        lines = [f"{name}\t{' '.join(self.types[name])}" + (f"\t{self.depths[name]}" if name in self.depths else "")
                 for name in sorted(self.types)]
        return "\n".join([self.header, *lines, ""])

    def write(self, file: pathlib.Path) -> None:
        partial = file.with_name(file.name + ".partial")
        partial.write_bytes(self.text().encode())
        partial.replace(file)


def read_catalogue(file: pathlib.Path) -> Catalogue:
    lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
    header, *rows = [line.split("\t") for line in lines if line and not line.startswith("#")] or [[]]
    if not (len(header) == 5 and header[0] == _MAGIC and header[1] in _FORMATS and header[4].isdecimal()
            and all(len(row) == 2 or len(row) == 3 and row[2].isdecimal() for row in rows)):
        raise ProbeError(f"{file} is not a catalogue; name another file")
    return Catalogue(header[2], header[3], int(header[4]), {row[0]: row[1].split() for row in rows},
                     {row[0]: int(row[2]) for row in rows if len(row) == 3})
