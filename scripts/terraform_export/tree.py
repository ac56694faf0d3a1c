"""The directories of the tree that is exported, and the names that they get."""
from __future__ import annotations

import fnmatch
import os
from dataclasses import dataclass
from pathlib import Path

from .errors import ExportError

# Terragrunt generates a stack's units here. No other hidden directory is searched.
GENERATED_STACK = ".terragrunt-stack"


@dataclass(frozen=True)
class Tree:
    path: Path
    out: Path
    excluded: list[str]

    def directories(self) -> list[Path]:
        def unreadable(error: OSError) -> None:
            raise error

        found = []
        for parent, children, _ in os.walk(self.path, onerror=unreadable):
            children[:] = sorted(name for name in children if Path(parent, name) != self.out
                                 and (name == GENERATED_STACK or not name.startswith(".")))
            found.append(Path(parent))
        return found

    def name_of(self, directory: Path) -> str:
        return "/".join(directory.relative_to(self.path).parts) or self.path.name

    def is_generated(self, directory: Path) -> bool:
        return GENERATED_STACK in directory.relative_to(self.path).parts

    def is_excluded(self, directory: Path) -> bool:
        return any(fnmatch.fnmatchcase(self.name_of(directory), pattern) for pattern in self.excluded)

    def name_roots(self, directories: list[Path]) -> dict[str, Path]:
        roots: dict[str, Path] = {}
        for directory in directories:
            name = self.name_of(directory)
            if not self.is_excluded(directory) and roots.setdefault(name, directory) != directory:
                raise ExportError(f"{self.path} and {directory} would both be named {name}: "
                                  "export their parent directory")
        return roots
