"""Exports root modules, workspace by workspace."""
from __future__ import annotations

import argparse
import os
import sys
import tempfile
import threading
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from .data_files import copy_data_files
from .errors import ExportError
from .flags import VARIABLE_FLAGS, partition
from .guard import DIRECTORY_NOTE, selecting
from .output import Output
from .processes import Processes
from .source_copy import copy_source, installed_modules, var_files
from .terraform import CommandFailed, Program, Terraform
from .tools import Tools
from .variables import PLACEHOLDER, Variables
from .workspace_list import DEFAULT

UNIT_GRAPH = "terragrunt.dot"


@dataclass(frozen=True)
class Result:
    name: str
    status: str
    reason: str = ""


class Exporter:
    def __init__(self, options: argparse.Namespace, tools: Tools, output: Output, processes: Processes) -> None:
        self.options, self.tools, self.output, self.processes = options, tools, output, processes
        self.variables = Variables.given(options.init_arg, options.plan_arguments)
        self.init_arguments = partition(options.init_arg, VARIABLE_FLAGS).rest
        self.plan_arguments = partition(options.plan_arguments, VARIABLE_FLAGS).rest
        self.staging_lock = threading.Lock()
        # Terraform's plugin cache is not safe for two writers.
        self.init_slots = threading.Semaphore(1 if os.environ.get("TF_PLUGIN_CACHE_DIR") else options.jobs)

    def terraform(self, name: str, root: Path, workspace: str, note: Path | None = None) -> Terraform:
        environment = {**selecting(workspace, self.tools.environment), DIRECTORY_NOTE: str(note or "")}
        program = Program(self.tools.terraform, environment, self.processes, root, self.output.logs / f"{name}.log")
        return Terraform(program, self.variables, workspace)

    def terragrunt(self, name: str, directory: Path) -> Program:
        return Program(self.tools.terragrunt, self.tools.environment, self.processes, directory,
                       self.output.logs / f"{name}.log")

    def generate_stack(self, name: str, directory: Path) -> list[Result]:
        """Returns a result only for a failure."""
        try:
            self.terragrunt(name, directory).run("stack", "generate", "--non-interactive")
        except (ExportError, OSError) as error:
            return [Result(name, "failed", str(error))]
        return []

    def export_unit_graph(self, tree: Path) -> list[Result]:
        """The order between Terragrunt's units. Returns a result only for a failure."""
        try:
            (self.output.staged / UNIT_GRAPH).write_bytes(self.terragrunt(UNIT_GRAPH, tree).run("dag", "graph"))
        except (ExportError, OSError) as error:
            return [Result(UNIT_GRAPH, "failed", str(error))]
        return []

    def choose_workspaces(self, name: str, root: Path) -> list[str]:
        # A cloud block may take its workspace from TF_WORKSPACE. For any other backend the guard sets that aside.
        wanted = list(dict.fromkeys(self.options.workspace or []))
        if self.options.init:
            with self.init_slots:
                self.terraform(name, root, "".join(wanted[:1])).run("init", *self.init_arguments)
        if wanted:
            return [each for each in wanted if each in self.terraform(name, root, each).workspaces()]
        workspaces = self.terraform(name, root, "").workspaces()
        # The default cannot be deleted. Where it is unused, its plan would create a whole copy of the others.
        if len(workspaces) > 1 and DEFAULT in workspaces and not self.terraform(name, root, DEFAULT).has_resources():
            workspaces.remove(DEFAULT)
        return workspaces

    def write_export(self, terraform: Terraform, folder: Path, note: Path) -> list[str]:
        """Write what can be had, and return what makes it partial."""
        problems, saved = [], folder / "tfplan"
        extra = [argument.replace(PLACEHOLDER, terraform.workspace) for argument in self.plan_arguments]
        try:
            terraform.run("plan", *extra, f"-out={saved}")
        except CommandFailed as failure:
            problems.append(str(failure))
        if saved.exists():  # A plan that fails a condition is still saved, marked as errored.
            (folder / "plan.json").write_bytes(terraform.run("show", "-json", str(saved)))
        else:
            try:
                (folder / "state.json").write_bytes(terraform.run("show", "-json"))
            except CommandFailed as failure:
                raise ExportError(problems[0] if problems else failure) from None
            problems.append("there is no plan, so the state and the source were exported")
        root = Path(os.fsdecode(note.read_bytes())) if note.exists() else terraform.program.directory
        variables = var_files(root, self.variables.choices("plan", terraform.workspace)[-1])
        if not zipfile.is_zipfile(saved):  # It is missing, is encrypted, or only names a remote run.
            copy_source(root, variables, folder)
        modules = {module["Key"]: module["Dir"] for module in installed_modules(root)}
        with suppress(OSError):  # The manifest comes last, and ingest names the files that it misses without one.
            copy_data_files(root, modules, list(variables.values()), folder)
        if self.options.graph:
            try:
                # Without -draw-cycles Terraform prints no graph of a cyclic configuration.
                graph = terraform.run("graph", "-type=plan", *([] if saved.exists() else ["-draw-cycles"]))
                (folder / "graph.dot").write_bytes(graph)
            except CommandFailed as failure:
                problems = problems or [str(failure)]
        return problems

    def export_workspace(self, name: str, root: Path, workspace: str) -> Result:
        name = name if workspace == DEFAULT else f"{name}@{workspace}"
        try:
            with tempfile.TemporaryDirectory(dir=self.output.discarded) as scratch:
                draft, note = Path(scratch, "export"), Path(scratch, "directory")
                draft.mkdir()
                problems = self.write_export(self.terraform(name, root, workspace, note), draft, note)
                with self.staging_lock:  # One root module may lie inside another.
                    (self.output.staged / name).mkdir(parents=True, exist_ok=True)
                    for entry in os.listdir(draft):
                        (draft / entry).rename(self.output.staged / name / entry)
        except (ExportError, OSError, ValueError) as error:
            return Result(name, "failed", str(error))
        return Result(name, "partial" if problems else "exported", "; ".join(problems))

    def export_root(self, name: str, root: Path) -> list[Result]:
        try:
            results = [self.export_workspace(name, root, workspace) for workspace in self.choose_workspaces(name, root)]
        except (ExportError, OSError) as error:
            results = [Result(name, "failed", str(error))]
        sys.stderr.write("".join(f"{result.status} {result.name}\n" for result in results))
        return results
