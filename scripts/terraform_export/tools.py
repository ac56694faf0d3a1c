"""How Terraform and Terragrunt are started: always behind the guard, and without settings that make them write."""
from __future__ import annotations

import os
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from . import guard
from .errors import ExportError
from .flags import VARIABLE_FLAGS, environment_without

# They make Terragrunt create or change a bucket and a lock table, run in other units, or delete its cache, which may
# hold a local state.
TERRAGRUNT_SETTINGS = ("TG_BACKEND_BOOTSTRAP", "TG_ALL", "TG_GRAPH", "TG_SOURCE_UPDATE", "TERRAGRUNT_SOURCE_UPDATE")


def find_program(wanted: str | None) -> str:
    for name in [wanted] if wanted else ["terraform", "tofu"]:
        if path := shutil.which(name):
            return os.path.abspath(path)
    remedy = "" if wanted == "terragrunt" else ", or give its path with --terraform"
    raise ExportError(f"{wanted or 'terraform or tofu'} was not found: install it{remedy}")


@dataclass(frozen=True)
class Tools:
    terraform: list[str]  # what comes before `plan`
    guard_script: Path  # the same as one program, for Terragrunt to run
    environment: dict[str, str]

    @staticmethod
    def terragrunt() -> list[str]:
        """What comes before `stack generate`. It is looked for only now, so that other workspaces do without it."""
        return [find_program("terragrunt")]

    def through_terragrunt(self) -> list[str]:
        """What comes before `plan` in a unit."""
        return [*self.terragrunt(), "run", "--tf-path", str(self.guard_script), "--tf-forward-stdout",
                "--non-interactive", "--log-format", "bare", "--"]


def prepare_tools(terraform: str, folder: Path) -> Tools:
    script = folder / "terraform"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(guard.command_line(terraform))} "$@"\n')
    script.chmod(0o700)
    # Some commands refuse variables, so those in TF_CLI_ARGS are given with the rest.
    inherited = guard.selecting("", environment_without(VARIABLE_FLAGS, []))
    environment = {name: value for name, value in inherited.items() if name not in TERRAGRUNT_SETTINGS}
    environment.update(TF_IN_AUTOMATION="1", TF_INPUT="0", TG_TF_PATH=str(script))
    return Tools(guard.command_line(terraform), script, environment)
