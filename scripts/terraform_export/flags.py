"""Terraform's flags, in each spelling: -name, --name, -name=value and -name value."""
from __future__ import annotations

import os
import re
import shlex
from collections.abc import Collection
from typing import NamedTuple

from .errors import ExportError

VARIABLE_FLAGS = ("var", "var-file")
# They move a state, or write source into the root module.
WRITING_FLAGS = ("migrate-state", "force-copy", "from-module", "generate-config-out")
FLAGS_WITH_VALUE = (*VARIABLE_FLAGS, "from-module", "generate-config-out", "backend-config", "out")


class Partition(NamedTuple):
    flags: list[str]  # each as one word
    rest: list[str]


def partition(words: list[str], names: Collection[str]) -> Partition:
    """Separate the flags that have these names, with their values, from the other words."""
    result = Partition([], [])
    remaining = iter(words)
    for word in remaining:
        name = match[1] if (match := re.match(r"--?([\w-]+)(=|$)", word)) else ""
        if name in FLAGS_WITH_VALUE and "=" not in word and (value := next(remaining, None)) is not None:
            word = f"{word}={value}"
        (result.flags if name in names else result.rest).append(word)
    return result


def environment_words(variable: str) -> list[str]:
    try:
        return shlex.split(os.environ.get(variable, ""))
    except ValueError as error:
        raise ExportError(f"{variable} cannot be read: {error}") from None


def environment_without(names: Collection[str], command: list[str]) -> dict[str, str]:
    """The environment, less these flags in the variables that Terraform adds to the command."""
    environment = dict(os.environ)
    for variable in ("TF_CLI_ARGS", "_".join(["TF_CLI_ARGS", *command])):
        removed, kept = partition(environment_words(variable), names)
        if removed:
            environment[variable] = shlex.join(kept)
    return environment
