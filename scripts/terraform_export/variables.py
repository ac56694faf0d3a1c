"""The -var and -var-file flags. A backend, a module's source or a key may need them, so every command gets them."""
from __future__ import annotations

import re
from dataclasses import dataclass

from .flags import VARIABLE_FLAGS, environment_words, partition

PLACEHOLDER = "{workspace}"
# Which commands take variables depends on the tool and its version, and their help does not always say.
NOT_ACCEPTED = re.compile(r"flag\s+provided\s+but\s+not\s+defined:\s+-var")
UNREAD_FILE = "Failed to read variables file"
NOT_USABLE = re.compile(f"{UNREAD_FILE}|Value for undeclared variable")


@dataclass(frozen=True)
class Variables:
    of_init: list[str]
    of_plan: list[str]

    @classmethod
    def given(cls, init_arguments: list[str], plan_arguments: list[str]) -> Variables:
        """In Terraform's own order, in which the last value wins."""
        def of(command: str, arguments: list[str]) -> list[str]:
            words = environment_words(f"TF_CLI_ARGS_{command}") + environment_words("TF_CLI_ARGS") + arguments
            return partition(words, VARIABLE_FLAGS).flags

        return cls(of("init", init_arguments), of("plan", plan_arguments))

    def after(self, var_files: list[str]) -> Variables:
        """With a workspace's own var files first, so that what the user gives wins."""
        flags = [f"-var-file={name}" for name in var_files]
        return Variables(self.of_init, [flag for flag in flags if flag not in self.of_plan] + self.of_plan)

    def choices(self, command: str, workspace: str) -> list[list[str]]:
        """The lists of flags to try for a command, the fullest first.

        The second has only the flags that were given for `plan`, if that is the command, and else only those for
        `init`. So a faulty var file for `plan` fails the plan, but the state can still be exported.
        """
        def filled(flags: list[str]) -> list[str]:
            return [flag.replace(PLACEHOLDER, workspace) for flag in flags if workspace or PLACEHOLDER not in flag]

        of_init, of_plan = filled(self.of_init), filled(self.of_plan)
        first, last = (of_plan, of_init) if command == "init" else (of_init, of_plan)
        every = [flag for flag in first if flag not in last] + last
        if command == "plan":
            return [every, of_plan] if every != of_plan else [every]
        return [every, of_init] if every != of_init else [every]
