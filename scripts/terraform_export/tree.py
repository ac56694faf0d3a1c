"""The directories of the tree that is exported, and the names that they get."""
from __future__ import annotations

import fnmatch
import os
from dataclasses import dataclass
from pathlib import Path

# Terragrunt generates a stack's units here. No other hidden directory is searched.
GENERATED_STACK = ".terragrunt-stack"


def matches_any(name: str, patterns: list[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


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

    def is_excluded(self, name: str) -> bool:
        return matches_any(name, self.excluded)
