"""Tells root modules from child modules, the helpers of `terraform test` and the components of a Stack."""
from __future__ import annotations

import glob
import os
import re
from collections.abc import Container, Iterator
from pathlib import Path

from .backend import BACKEND_BLOCKS
from .source import SOURCE_SUFFIXES, files_ending, settings, source_files
from .tree import Tree

TEST_SUFFIXES = (".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json")
STACK_SUFFIXES = (".tfcomponent.hcl", ".tfcomponent.json", ".tfstack.hcl", ".tfstack.json")
CALLS = {("module", "source"), ("component", "source"), ("removed", "source")}
TEST_CALLS = {("run", "module", "source")}


def local_sources(files: list[Path], calls: Container[tuple[str, ...]]) -> list[str]:
    return [value for file in files for path, value in settings(file)
            if path in calls and re.match(r"\.\.?(/|$)", value)]


def modules_at(base: Path, source: str) -> set[Path]:
    """A variable in a source stands for any name."""
    pattern = "*".join(map(glob.escape, re.split(r"\$\{[^}]*\}", source)))
    found = {Path(path).resolve() for path in glob.glob(os.path.join(glob.escape(str(base)), pattern))}
    return found - {base} if "${" in source else found


def helpers_of_tests(tree: Tree, directory: Path) -> Iterator[Path]:
    """A test's sources start from the module under test, which is the test's own directory or one above it."""
    for source in local_sources(files_ending(directory, TEST_SUFFIXES), TEST_CALLS):
        for base in (directory, *directory.parents):
            if base.is_relative_to(tree.path) and source_files(base) and (modules := modules_at(base, source)):
                yield from modules - {base}
                break


def called_modules(tree: Tree, directory: Path) -> Iterator[Path]:
    for source in local_sources(files_ending(directory, SOURCE_SUFFIXES + STACK_SUFFIXES), CALLS):
        yield from modules_at(directory, source)
    yield from helpers_of_tests(tree, directory)


def is_stateful(directory: Path) -> bool:
    return any(directory.glob("terraform.tfstate*")) or any(
        setting.path in BACKEND_BLOCKS for file in source_files(directory) for setting in settings(file))


def root_modules(tree: Tree) -> list[Path]:
    """One with a backend or a state is a root, whoever calls it and wherever it lies."""
    directories = [directory for directory in tree.directories() if not tree.is_generated(directory)]
    called = {module for directory in directories for module in called_modules(tree, directory)}
    called.update(directory for directory in directories if "modules" in directory.relative_to(tree.path).parts[:-1])
    return [directory for directory in directories
            if source_files(directory) and (directory not in called or is_stateful(directory))]


def terraform_stacks(tree: Tree) -> list[Path]:
    return [directory for directory in tree.directories() if files_ending(directory, STACK_SUFFIXES)]
