"""What there is to export, as `tfreach discover` tells it, and the name of each export."""
from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .errors import ExportError
from .tree import Tree
from .workspace_list import DEFAULT


@dataclass(frozen=True)
class Target:
    """A directory with one setting of its backend. Its CLI workspaces are those that the backend then lists.

    A root with one backend is named by its path. A shared root, say `stacks/app` with `prod.backend.hcl` and
    `staging.backend.hcl`, gives a target for each file, named as a copy of the bucket would name it: `prod/app`.
    """
    name: str
    directory: Path
    is_unit: bool = False
    is_shared: bool = False
    backend_config: list[str] = field(default_factory=list)
    var_files: dict[str, list[str]] = field(default_factory=dict)  # by CLI workspace; "" where the files name none
    names: dict[str, str] = field(default_factory=dict)  # of a shared root's exports, by CLI workspace

    def name_of(self, workspace: str) -> str:
        return self.names.get(workspace) or (self.name if workspace == DEFAULT else f"{self.name}@{workspace}")

    def var_files_of(self, workspace: str) -> list[str]:
        return self.var_files.get(workspace or DEFAULT, self.var_files.get("", []))


def find_binary() -> str:
    if wanted := os.environ.get("TFREACH_BINARY"):
        if path := shutil.which(wanted):
            return path
        raise ExportError(f"TFREACH_BINARY is {wanted}, which is no program")
    scripts = Path(__file__).resolve().parent.parent  # PREFIX/share/tfreach once it is installed
    installed = [scripts.parent.parent / "bin/tfreach"] if scripts.name == "tfreach" else []
    for candidate in (*installed, scripts.parent / "build/tfreach", "tfreach"):
        if path := shutil.which(str(candidate)):
            return path
    raise ExportError("tfreach, which finds the workspaces, was not found: put it on the PATH, or set TFREACH_BINARY")


def discover(tree: Tree) -> dict[str, Any]:
    binary = find_binary()
    done = subprocess.run([binary, "discover", str(tree.path), "--json"], stdin=subprocess.DEVNULL, capture_output=True)
    try:
        answer = dict(json.loads(done.stdout))
        return {"workspaces": answer["workspaces"], "notices": answer.get("notices", [])}
    except (ValueError, TypeError, KeyError):
        raise ExportError(f"`{binary} discover` failed: {done.stderr.decode(errors='replace').strip()}") from None


def shared_targets(directory: Path, workspaces: list[dict[str, Any]]) -> list[Target]:
    """One target for each set of backend files. Two workspaces with the same files and CLI workspace get one each."""
    targets: list[Target] = []
    for workspace in sorted(workspaces, key=lambda each: each["cli_workspace"] not in (None, "", DEFAULT)):
        name, selected = workspace["workspace"], workspace["cli_workspace"] or ""
        if {"", ".", ".."}.intersection(name.split("/")):
            raise ExportError(f"the workspace {name} of {directory} needs a name that can be a path: "
                              "give it one in tfreach.hcl")
        target = next((each for each in targets if each.backend_config == workspace["backend_config"]
                       and (selected or DEFAULT) not in each.names), None)
        if not target:
            target = Target(name, directory, is_shared=True, backend_config=workspace["backend_config"])
            targets.append(target)
        target.var_files[selected] = workspace["var_files"]
        target.names[selected or DEFAULT] = name
    return targets


@dataclass(frozen=True)
class Choices:
    """What the command line has already decided, so that discovery must not."""
    only_units: bool
    has_backend: bool  # it gives the backend's settings, or says that they are in place
    has_var_files: bool


def targets_of(tree: Tree, directory: Path, workspaces: list[dict[str, Any]], choices: Choices) -> list[Target]:
    name = tree.name_of(directory)
    if any(workspace["terragrunt"] for workspace in workspaces):
        return [Target(name, directory, is_unit=True)]
    if choices.only_units:
        return []
    selections = {workspace["cli_workspace"] or DEFAULT for workspace in workspaces}
    differ_by_var_files = len(selections) < len(workspaces) and not choices.has_var_files
    if differ_by_var_files or any(workspace["backend_config"] for workspace in workspaces):
        return [Target(name, directory)] if choices.has_backend else shared_targets(directory, workspaces)
    var_files = {workspace["cli_workspace"] or "": workspace["var_files"] for workspace in workspaces}
    return [Target(name, directory, var_files={} if choices.has_var_files else var_files)]


def find_targets(tree: Tree, workspaces: list[dict[str, Any]], choices: Choices) -> list[Target]:
    """In the order of their names."""
    by_directory = defaultdict(list)
    for workspace in workspaces:
        by_directory[tree.path / workspace["root"]].append(workspace)
    targets: dict[str, Target] = {}
    for directory, defined in by_directory.items():
        if directory.is_relative_to(tree.out) or tree.is_excluded(tree.name_of(directory)):
            continue
        for target in targets_of(tree, directory, defined, choices):
            if not tree.is_excluded(target.name) and targets.setdefault(target.name, target) is not target:
                raise ExportError(f"{targets[target.name].directory} and {directory} would both be named "
                                  f"{target.name}: export their parent directory, or name one in tfreach.hcl")
    return [targets[name] for name in sorted(targets)]
