"""Exports root modules, workspace by workspace."""
from __future__ import annotations

import argparse
import os
import tempfile
import threading
import zipfile
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from .backend import LOCAL_STATE, data_directory, saved_backend
from .backend_only import stand_in_for
from .data_files import copy_data_files
from .errors import ExportError
from .flags import VARIABLE_FLAGS, partition
from .guard import BACKEND_ONLY, DIRECTORY_NOTE, selecting
from .output import Output
from .processes import Processes
from .results import Result, Status, notice
from .source_copy import copy_source, installed_modules, var_files, write_backend
from .targets import Target
from .terraform import CommandFailed, Program, Terraform
from .tools import Tools
from .variables import PLACEHOLDER, Variables
from .workspace_list import DEFAULT

UNIT_GRAPH = "terragrunt.dot"
UNIT_COPY_MANIFEST = ".terragrunt-module-manifest"
FAULTS = (ExportError, OSError, ValueError)


class NoState(ExportError):
    """The workspace has never been applied."""


@dataclass(frozen=True)
class Job:
    """A target, and a directory that only its own commands use."""
    target: Target
    scratch: Path

    @property
    def note(self) -> Path:
        return self.scratch / "directory"

    @property
    def data(self) -> Path:
        """What a shared root has in place of `.terraform`."""
        return self.scratch / "data"

    def module_directory(self) -> Path:
        return Path(os.fsdecode(self.note.read_bytes())) if self.note.exists() else self.target.directory


class Exporter:
    def __init__(self, options: argparse.Namespace, tools: Tools, output: Output, processes: Processes) -> None:
        self.options, self.tools, self.output, self.processes = options, tools, output, processes
        self.variables = Variables.given(options.init_arg, options.plan_arguments)
        self.init_arguments = partition(options.init_arg, VARIABLE_FLAGS).rest
        self.plan_arguments = partition(options.plan_arguments, VARIABLE_FLAGS).rest
        # Terraform's plugin cache is not safe for two writers.
        self.init_slots = threading.Semaphore(1 if os.environ.get("TF_PLUGIN_CACHE_DIR") else options.jobs)

    def program(self, words: list[str], name: str, directory: Path, environment: dict[str, str]) -> Program:
        return Program(words, environment, self.processes, directory, self.output.logs / f"{name}.log")

    def terraform(self, job: Job, workspace: str, has_own_data: bool = True) -> Terraform:
        target = job.target
        environment = {**selecting(workspace, self.tools.environment), DIRECTORY_NOTE: str(job.note)}
        if self.options.state_only:
            environment[BACKEND_ONLY] = str(job.scratch)
        if target.is_shared and has_own_data:
            environment["TF_DATA_DIR"] = str(job.data)
        words = self.tools.through_terragrunt() if target.is_unit else self.tools.terraform
        return Terraform(self.program(words, target.name_of(workspace or DEFAULT), target.directory, environment),
                         self.variables.after(target.var_files_of(workspace)), workspace)

    def terragrunt(self, name: str, directory: Path) -> Program:
        return self.program(self.tools.terragrunt(), name, directory, self.tools.environment)

    def generate_stack(self, name: str, directory: Path) -> list[Result]:
        """Returns a result only for a failure."""
        try:
            self.terragrunt(name, directory).run("stack", "generate", "--non-interactive")
        except FAULTS as error:
            return [Result(name, Status.FAILED, str(error))]
        return []

    def export_unit_graph(self, tree: Path) -> list[Result]:
        """The order between Terragrunt's units. Returns a result only for a failure."""
        try:
            (self.output.staged / UNIT_GRAPH).write_bytes(self.terragrunt(UNIT_GRAPH, tree).run("dag", "graph"))
        except FAULTS as error:
            return [Result(UNIT_GRAPH, Status.FAILED, str(error))]
        return []

    def get_modules(self, job: Job, workspace: str) -> None:
        """Always into the root's own `.terraform`: `path.module` is that path, and states record it."""
        update = ["-update"] if partition(self.init_arguments, ["upgrade"]).flags else []
        self.terraform(job, workspace, has_own_data=False).run("get", *update)

    def download_unit(self, unit: Target) -> Path:
        """Returns Terragrunt's copy of the unit's module.

        Validating is the one command that makes the copy without reading the states of the dependencies. Its verdict
        on the inputs does not matter. It marks the copy, among any of earlier versions, by writing a manifest anew.
        """
        def manifests() -> set[tuple[Path, int]]:
            cache = unit.directory / os.environ.get("TG_DOWNLOAD_DIR", ".terragrunt-cache")
            return {(path.parent, path.stat().st_mtime_ns) for path in cache.rglob(UNIT_COPY_MANIFEST)}

        before = manifests()
        try:
            self.terragrunt(unit.name, unit.directory).run("hcl", "validate", "--inputs", "--non-interactive")
        except CommandFailed:
            if manifests() <= before:
                raise
        return min((path for path, _ in manifests() - before), key=lambda path: len(path.parts), default=unit.directory)

    def install_modules(self, job: Job) -> Result:
        try:
            if job.target.is_unit:
                job = Job(replace(job.target, directory=self.download_unit(job.target), is_unit=False), job.scratch)
            self.get_modules(job, next(iter(self.options.workspace or job.target.var_files), ""))
        except FAULTS as error:
            return Result(job.target.name, Status.FAILED, str(error))
        return Result(job.target.name, Status.INSTALLED)

    def initialise(self, job: Job) -> None:
        # A cloud block may take its workspace from TF_WORKSPACE. For any other backend the guard sets that aside.
        workspace = next(iter(self.options.workspace or []), "")
        arguments = [f"-backend-config={name}" for name in job.target.backend_config]
        if job.target.is_shared and not self.options.state_only:
            # Only the backend's settings are its own. The downloads are the root's, whose targets go one at a time.
            self.get_modules(job, workspace)
            job.data.mkdir()
            for name in ("modules", "providers"):
                (data_directory(job.target.directory) / name).mkdir(parents=True, exist_ok=True)
                (job.data / name).symlink_to(data_directory(job.target.directory) / name)
            arguments.append("-get=false")
        with self.init_slots:
            self.terraform(job, workspace).run("init", *arguments, *self.init_arguments)

    def backend_of(self, job: Job) -> dict[str, Any]:
        """As `init` saved it, for a shared root or with --state-only."""
        if self.options.state_only:
            return saved_backend(stand_in_for(job.module_directory(), job.scratch) / ".terraform")
        return saved_backend(job.data)

    def choose_workspaces(self, job: Job) -> list[str]:
        if wanted := list(dict.fromkeys(self.options.workspace or [])):
            return [each for each in wanted if each in self.terraform(job, each).workspaces()]
        workspaces = self.terraform(job, "").workspaces()
        for absent in sorted(set(job.target.var_files) - {"", *workspaces}):
            notice(f"{job.target.name_of(absent)} is passed over: the backend has no CLI workspace {absent}")
        # The default cannot be deleted. Where it is unused, its plan would create a whole copy of the others.
        if len(workspaces) > 1 and DEFAULT in workspaces and not self.terraform(job, DEFAULT).has_resources():
            workspaces.remove(DEFAULT)
        return workspaces

    @staticmethod
    def write_inputs(job: Job, terraform: Terraform, folder: Path) -> None:
        """The data files, and the source unless a saved plan holds it."""
        root = job.module_directory()
        variables = var_files(root, terraform.variables.choices("plan", terraform.workspace)[-1])
        if not zipfile.is_zipfile(folder / "tfplan"):  # It is missing, is encrypted, or only names a remote run.
            copy_source(root, variables, folder)
        modules = {module["Key"]: module["Dir"] for module in installed_modules(root)}
        with suppress(OSError):  # The manifest comes last, and ingest names the files that it misses without one.
            copy_data_files(root, modules, list(variables.values()), folder)

    def write_state(self, job: Job, terraform: Terraform, folder: Path) -> list[str]:
        """Write what can be had, and return what makes it partial."""
        state, problems = terraform.run("state pull"), []
        if b'"lineage"' not in state:
            raise NoState("it has no state")
        (folder / LOCAL_STATE).write_bytes(state)
        try:
            self.get_modules(job, terraform.workspace)
        except CommandFailed as failure:
            problems.append(str(failure))
        self.write_inputs(job, terraform, folder)
        write_backend(self.backend_of(job), folder)
        return problems

    def write_plan(self, job: Job, terraform: Terraform, folder: Path) -> list[str]:
        """Write what can be had, and return what makes it partial."""
        if job.target.is_shared:  # A module's source may depend on the variables.
            self.get_modules(job, terraform.workspace)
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
        self.write_inputs(job, terraform, folder)
        if self.options.graph:
            try:
                # Without -draw-cycles Terraform prints no graph of a cyclic configuration.
                graph = terraform.run("graph", "-type=plan", *([] if saved.exists() else ["-draw-cycles"]))
                (folder / "graph.dot").write_bytes(graph)
            except CommandFailed as failure:
                problems = problems or [str(failure)]
        return problems

    def export_workspace(self, job: Job, workspace: str) -> Result:
        name = job.target.name_of(workspace)
        write = self.write_state if self.options.state_only else self.write_plan
        try:
            with self.output.draft(name) as folder:
                problems = write(job, self.terraform(job, workspace), folder)
        except FAULTS as error:
            return Result(name, Status.SKIPPED if isinstance(error, NoState) else Status.FAILED, str(error))
        return Result(name, Status.PARTIAL if problems else Status.EXPORTED, "; ".join(problems))

    def export_jobs(self, jobs: list[Job]) -> list[Result]:
        """All are initialised first, to see that no state would be planned with the var files of another."""
        results, ready = [], []
        for job in jobs:
            try:
                if self.options.init:
                    self.initialise(job)
                ready.append((job, self.backend_of(job)))
            except FAULTS as error:
                results.append(Result(job.target.name, Status.FAILED, str(error)))
        for job, backend in ready:
            try:
                if twins := [other.target.name for other, same in ready if other is not job and same == backend]:
                    raise ExportError(f"its backend's settings are those of {twins[0]}: "
                                      "give each its backend_config in tfreach.hcl")
                results += [self.export_workspace(job, workspace) for workspace in self.choose_workspaces(job)]
            except FAULTS as error:
                results.append(Result(job.target.name, Status.FAILED, str(error)))
        return results

    def export_root(self, targets: list[Target]) -> list[Result]:
        """The targets are those of one directory."""
        with tempfile.TemporaryDirectory(dir=self.output.discarded) as scratch:
            jobs = [Job(target, Path(tempfile.mkdtemp(dir=scratch))) for target in targets]
            results = list(map(self.install_modules, jobs)) if self.options.modules else self.export_jobs(jobs)
        return [result.announced() for result in results]
