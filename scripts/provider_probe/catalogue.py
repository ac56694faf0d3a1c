"""The catalogue file: a header, then one line of entries for each resource type."""

import pathlib
from dataclasses import dataclass, field

from .planner import ProbeError

_MAGIC = "tfreach-catalogue\t1"


@dataclass
class Catalogue:
    source: str
    version: str
    type_count: int
    types: dict[str, list[str]] = field(default_factory=dict)

    @property
    def header(self) -> str:
        return f"{_MAGIC}\t{self.source}\t{self.version}\t{self.type_count}"

    def text(self) -> str:
        lines = [f"{name}\t{' '.join(self.types[name])}" for name in sorted(self.types)]
        return "\n".join([self.header, *lines, ""])

    def write(self, file: pathlib.Path) -> None:
        partial = file.with_name(file.name + ".partial")
        partial.write_bytes(self.text().encode())
        partial.replace(file)


def read_catalogue(file: pathlib.Path) -> Catalogue:
    header, *lines = file.read_text(encoding="utf-8", errors="replace").splitlines() or [""]
    fields = header.split("\t")
    if not header.startswith(_MAGIC + "\t") or len(fields) != 5 or not fields[4].isdecimal():
        raise ProbeError(f"{file} is not a catalogue; name another file")
    rows = (line.partition("\t") for line in lines)
    return Catalogue(fields[2], fields[3], int(fields[4]), {name: text.split() for name, _, text in rows})
