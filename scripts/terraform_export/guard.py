"""Stands in for Terraform, and keeps each command from writing to a backend.

Most backends create a workspace as soon as a command opens its state, whatever -lock says, and `init` may migrate
a state. The guard is a program of its own because Terragrunt runs commands too: `init`, and `output` in dependencies.
"""
from __future__ import annotations

import os
import re
import subprocess
import sys
from pathlib import Path

from . import workspace_list
from .backend import declared_backend, refuse_migration
from .backend_only import prepare_stand_in
from .errors import ExportError
from .flags import VARIABLE_FLAGS, WRITING_FLAGS, environment_without, environment_words, partition
from .variables import NOT_ACCEPTED, NOT_USABLE
from .workspace_list import COLOUR, DEFAULT, SINGLE_STATE, WorkspaceList

# Names a file in which to note where `plan` or `get` ran. Terragrunt runs it in a copy of the module.
DIRECTORY_NOTE = "TFREACH_EXPORT_DIRECTORY_NOTE"
# Names a scratch directory, and asks that no provider be installed or started. See backend_only.py.
BACKEND_ONLY = "TFREACH_EXPORT_BACKEND_ONLY"
# They would bring providers, or need the lock file.
PROVIDER_FLAGS = ("plugin-dir", "lockfile")
# With the backend open, `init` goes on to look for the providers that the state names.
NO_PROVIDER = re.compile(r"Failed to (query available|resolve) provider packages|Invalid legacy provider address")
OPEN_A_STATE = ("plan", "show", "graph", "state", "output")
NO_LOCK_OR_PROMPT = ["-input=false", "-lock=false"]
# These have no default workspace, or create its state when it is opened.
UNSAFE_DEFAULT = ("cloud", "remote", "azurerm", "gcs", "kubernetes")


def command_line(program: str) -> list[str]:
    """Runs the guard in front of `program`. With -I no Python file of a root module can be imported."""
    start = "import sys; sys.path.insert(0, sys.argv.pop(1)); from terraform_export.guard import main; main()"
    return [sys.executable, "-I", "-c", start, str(Path(__file__).resolve().parent.parent), program]


def selecting(workspace: str, environment: dict[str, str]) -> dict[str, str]:
    """To leave the selection alone the variable must be absent: a cloud block rejects an empty one."""
    others = {name: value for name, value in environment.items() if name != "TF_WORKSPACE"}
    return {**others, "TF_WORKSPACE": workspace} if workspace else others


class Guard:
    """One command, in the current directory."""

    def __init__(self, program: str, words: list[str]) -> None:
        self.program = program
        self.command = words[0]
        self.is_backend_only = BACKEND_ONLY in os.environ and self.command in ("init", "workspace", *OPEN_A_STATE)
        dropped = WRITING_FLAGS + (PROVIDER_FLAGS if self.is_backend_only else ())
        self.arguments = partition(words[1:], dropped).rest
        if self.is_backend_only:
            self.enter_stand_in(Path(os.environ[BACKEND_ONLY]))
        self.environment = environment_without(dropped, [self.command])
        self.workspace = os.environ.get("TF_WORKSPACE", "")
        self.backend = declared_backend(Path.cwd(), is_tofu="tofu" in Path(program).name)

    def given_words(self) -> list[str]:
        return environment_words("TF_CLI_ARGS") + environment_words(f"TF_CLI_ARGS_{self.command}") + self.arguments

    def enter_stand_in(self, scratch: Path) -> None:
        os.chdir(prepare_stand_in(Path.cwd(), scratch, self.given_words()))
        os.environ.pop("TF_DATA_DIR", None)
        if self.command == "init":
            (scratch / "no-providers").mkdir(exist_ok=True)
            self.arguments.append(f"-plugin-dir={scratch / 'no-providers'}")

    def capture(self, words: list[str], environment: dict[str, str]) -> subprocess.CompletedProcess[str]:
        return subprocess.run([self.program, *words], env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8", errors="replace")

    def first_workspace(self) -> str:
        """One that a command can start in before the list is known. Empty for the directory's own selection."""
        if self.backend.type != "cloud":
            return "" if self.backend.type in UNSAFE_DEFAULT else DEFAULT
        # Terraform checks that a cloud workspace in TF_WORKSPACE exists, where it would create the block's own.
        if "workspaces.tags" in self.backend.arguments:
            return ""
        return self.backend.arguments.get("workspaces.name", self.workspace)

    def offered_workspace(self) -> str:
        """A workspace that exists, or an empty name.

        `workspace list` does not work before init has passed. But an init that misses the selected workspace prompts
        for another, and lists them all. This reads the first from that prompt, and gives the prompt no answer.
        """
        asked = self.capture(["init", *self.arguments, "-input=true", "-lock=false"],
                             selecting("", {**self.environment, "TF_INPUT": "1"}))
        offer = re.search(r"^\s*1\. (\S+)$", COLOUR.sub("", asked.stdout), re.MULTILINE)
        return offer[1] if offer else ""

    def init(self) -> int:
        refuse_migration(Path.cwd(), self.backend, self.given_words())
        words = ["init", *self.arguments, *NO_LOCK_OR_PROMPT]
        done = self.capture(words, selecting(self.first_workspace(), self.environment))
        if done.returncode and "Currently selected workspace" in done.stderr:
            if existing := self.offered_workspace():
                done = self.capture(words, selecting(existing, self.environment))
        if self.is_backend_only and NO_PROVIDER.search(done.stderr):
            return 0
        sys.stdout.write(done.stdout)
        sys.stderr.write(done.stderr)
        return done.returncode

    @staticmethod
    def listing_environment() -> dict[str, str]:
        """In colour each warning has a box, so that none of its lines looks like a workspace."""
        return environment_without(("no-color", "json"), ["workspace", "list"])

    def workspaces(self) -> WorkspaceList:
        environment = selecting(self.workspace, self.listing_environment())
        done = self.capture(["workspace", "list", *partition(self.arguments, VARIABLE_FLAGS).flags], environment)
        if NOT_ACCEPTED.search(done.stderr) or NOT_USABLE.search(done.stderr):
            done = self.capture(["workspace", "list"], environment)
        if SINGLE_STATE.search(done.stderr):
            return WorkspaceList([DEFAULT], has_selected=False)
        if done.returncode:
            sys.stderr.write(done.stderr)
            raise ExportError("the workspaces could not be listed")
        return workspace_list.parse(done.stdout)

    def existing_workspace(self) -> str:
        """Asked anew for each command, since a workspace may be deleted while the others are exported."""
        is_dependency = self.command == "output"
        if is_dependency and self.backend.type == "cloud" and "workspaces.name" in self.backend.arguments:
            return self.first_workspace()
        if self.workspace == DEFAULT:
            return DEFAULT
        listed = self.workspaces()
        if listed.has_selected and self.workspace in ("", *listed.names):
            return self.workspace
        # A dependency is read in the workspace of the unit that needs it. If it has no such workspace, then its
        # default one serves all readers.
        if is_dependency and DEFAULT in listed.names:
            return DEFAULT
        raise ExportError(f"the workspace {self.workspace or 'that is selected'} does not exist")

    def run(self) -> int:
        if self.command == "init":
            return self.init()
        if self.command == "workspace":
            self.environment = selecting(self.first_workspace(), self.listing_environment())
        elif self.command in OPEN_A_STATE:
            self.environment = selecting(self.existing_workspace(), self.environment)
        if self.command == "plan":
            self.arguments += NO_LOCK_OR_PROMPT
        if self.command in ("plan", "get") and (note := os.environ.get(DIRECTORY_NOTE)):
            Path(note).write_bytes(os.getcwdb())
        os.execve(self.program, [self.program, self.command, *self.arguments], self.environment)


def main() -> None:
    try:
        status = Guard(sys.argv[1], sys.argv[2:]).run()
    except (ExportError, OSError) as error:
        sys.exit(f"Error: {error}")  # in Terraform's form, which the exporter reports
    sys.exit(status if status >= 0 else f"Error: Terraform ended on signal {-status}")
