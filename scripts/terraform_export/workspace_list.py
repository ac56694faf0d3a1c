"""Reads the output of `terraform workspace list`, in which warnings and the output of hooks may surround the list."""
from __future__ import annotations

import re
from dataclasses import dataclass

from .errors import ExportError

DEFAULT = "default"
COLOUR = re.compile(r"\x1b\[[\d;]*m")
ENTRIES = re.compile(r"(?:^[* ] \S.*\n)+", re.MULTILINE)
# Terraform selects no name that a URL's path would have to escape.
VALID_NAME = re.compile(r"[\w.~$&+=:@-]+", re.ASCII)
# How a backend with a single state, such as http, refuses the command.
SINGLE_STATE = re.compile(r"(workspaces|named states) not supported")


@dataclass(frozen=True)
class WorkspaceList:
    names: list[str]
    has_selected: bool  # The selected workspace has a star only if it exists.


def parse(output: str) -> WorkspaceList:
    """The list is a run of lines that each hold `* ` or two spaces, and then a name."""
    text = "".join(f"{line.rstrip()}\n" for line in COLOUR.sub("", output).splitlines())
    runs = []
    for run in ENTRIES.findall(text):
        entries = [line for line in run.splitlines() if VALID_NAME.fullmatch(line[2:])]
        stars = sum(line.startswith("*") for line in entries)
        if entries and stars <= 1:
            runs.append(WorkspaceList([line[2:] for line in entries], stars == 1))

    # A warning without its box may have indented words or bullets of its own.
    def likeness(run: WorkspaceList) -> int:
        return run.has_selected + (DEFAULT in run.names)

    best = [run for run in runs if likeness(run) == max(map(likeness, runs))]
    if len(best) != 1:
        raise ExportError(f"`workspace list` printed {'several lists' if best else 'no list'} of workspaces")
    return best[0]
