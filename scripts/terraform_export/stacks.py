"""Finds Terragrunt's stacks, which have no units to discover until they are generated."""
from __future__ import annotations

import re
from pathlib import Path

from .source import settings
from .tree import GENERATED_STACK, Tree

STACK_FILE = "terragrunt.stack.hcl"


def holding(tree: Tree, name: str) -> list[Path]:
    return [directory for directory in tree.directories() if (directory / name).is_file()]


def local_source(stack: Path, source: str) -> Path:
    """Where a stack's `source` leads, given the functions with which a local one is usually written."""
    def above(name: str, start: list[Path]) -> Path:
        return next((parent / name for parent in start if (parent / name).exists()), stack / name)

    source = source.replace("${get_repo_root()}", str(above(".git", [stack, *stack.parents]).parent))
    source = source.replace("${get_terragrunt_dir()}", str(stack))
    source = re.sub(r'\$\{find_in_parent_folders\("([^"]+)"\)\}',
                    lambda call: str(above(call[1], list(stack.parents))), source)
    return (stack / source).resolve()


def templates(tree: Tree) -> set[Path]:
    """The units and stacks that stacks copy. Only the copies are deployed."""
    return {local_source(stack, value) for stack in holding(tree, STACK_FILE)
            for path, value in settings(stack / STACK_FILE)
            if value and path in (("unit", "source"), ("stack", "source"))}


def to_generate(tree: Tree) -> list[Path]:
    """Generating one also generates the stacks that it nests."""
    copied = templates(tree)
    return [stack for stack in holding(tree, STACK_FILE) if not (
        stack in copied or tree.is_generated(stack) or tree.is_excluded(tree.name_of(stack))
        or tree.is_excluded(tree.name_of(stack / GENERATED_STACK)))]


def not_generated(tree: Tree) -> list[Path]:
    """Generating leaves a manifest in each copy, which need not lie under .terragrunt-stack."""
    return [stack for stack in to_generate(tree)
            if not (stack / GENERATED_STACK).is_dir() and not any(stack.rglob(".terragrunt-stack-manifest"))]
