"""Runs Terraform's commands, directly or through Terragrunt, and words their failures."""
from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from . import workspace_list
from .errors import ExportError
from .processes import Processes
from .variables import NOT_ACCEPTED, NOT_USABLE, UNREAD_FILE, Variables
from .workspace_list import COLOUR, DEFAULT, SINGLE_STATE

CONTROL_CHARACTER = re.compile(r"[\x00-\x09\x0b-\x1f]")  # any but the newline


class CommandFailed(ExportError):
    """A command exited with an error."""

    def __init__(self, message: str, diagnostics: str) -> None:
        super().__init__(message)
        self.diagnostics = diagnostics


@dataclass(frozen=True)
class Program:
    """A program, and where it runs."""
    words: list[str]
    environment: dict[str, str]
    processes: Processes
    directory: Path
    log: Path

    def run(self, *arguments: str) -> bytes:
        status, stdout, stderr = self.processes.run(arguments[0], [*self.words, *arguments], self.directory,
                                                    self.environment)
        # Terraform 1.15 reports a missing var file, plans without it, and exits with 0.
        if status == 0 and not (arguments[0] == "plan" and UNREAD_FILE.encode() in stderr):
            return stdout
        # The details of a diagnostic quote source and values, so they go to the private log alone.
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            log.write(stderr)
        plain = CONTROL_CHARACTER.sub("", COLOUR.sub("", stderr.decode(errors="replace")))
        summaries = re.findall(r"^\W*Error: (.{1,200})", plain, re.MULTILINE) or [f"exit status {status}"]
        raise CommandFailed(f"{arguments[0]}: {'; '.join(list(dict.fromkeys(summaries))[:3])} (see {self.log})",
                            plain.replace("│", ""))


@dataclass(frozen=True)
class Terraform:
    """Terraform in one root module and, once it is chosen, one CLI workspace."""
    program: Program
    variables: Variables
    workspace: str

    def run(self, command: str, *arguments: str) -> bytes:
        """Run a command such as `state pull`, with the variables if it takes them."""
        def run_with(variables: list[str]) -> bytes:
            return self.program.run(*command.split(), *variables, *arguments)

        every, *fewer = self.variables.choices(command, self.workspace)
        try:
            return run_with(every)
        except CommandFailed as failure:
            if every and NOT_ACCEPTED.search(failure.diagnostics):
                return run_with([])
            if fewer and NOT_USABLE.search(failure.diagnostics):
                return run_with(fewer[0])
            raise

    def workspaces(self) -> list[str]:
        try:
            return workspace_list.parse(self.run("workspace list").decode(errors="replace")).names
        except CommandFailed as failure:
            if SINGLE_STATE.search(failure.diagnostics):
                return [DEFAULT]
            raise

    def has_resources(self) -> bool:
        return re.search(rb'"instances":\s*\[\s*{', self.run("state pull")) is not None
