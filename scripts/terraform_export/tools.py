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
    terragrunt: list[str]  # what comes before `stack generate`
    environment: dict[str, str]


def prepare_tools(terraform: str, terragrunt: str | None, folder: Path) -> Tools:
    # Some commands refuse variables, so those in TF_CLI_ARGS are given with the rest.
    environment = guard.selecting("", environment_without(VARIABLE_FLAGS, []))
    environment.update(TF_IN_AUTOMATION="1", TF_INPUT="0")
    if not terragrunt:
        return Tools(guard.command_line(terraform), [], environment)
    stand_in = folder / "terraform"
    stand_in.write_text(f'#!/bin/sh\nexec {shlex.join(guard.command_line(terraform))} "$@"\n')
    stand_in.chmod(0o700)
    environment = {name: value for name, value in environment.items() if name not in TERRAGRUNT_SETTINGS}
    run = ["run", "--tf-path", str(stand_in), "--tf-forward-stdout", "--non-interactive", "--log-format", "bare", "--"]
    return Tools([terragrunt, *run], [terragrunt], {**environment, "TG_TF_PATH": str(stand_in)})
