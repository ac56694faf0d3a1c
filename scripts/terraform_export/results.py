"""What became of each workspace, and how a run reports it."""
from __future__ import annotations

import sys
from dataclasses import dataclass
from enum import Enum


class Status(Enum):
    EXPORTED = "exported"
    INSTALLED = "installed"  # its modules, with --modules
    SKIPPED = "skipped"  # there is nothing to export, which is no fault
    PARTIAL = "partial"
    FAILED = "failed"


@dataclass(frozen=True)
class Result:
    name: str
    status: Status
    reason: str = ""

    def announced(self) -> Result:
        sys.stderr.write(f"{self.status.value} {self.name}\n")
        return self


def notice(message: str) -> None:
    sys.stderr.write(f"export: {message}\n")


def report(results: list[Result], outcome: str) -> int:
    """Prints how many had the outcome, and then the reasons, with the faults last. Returns the exit status."""
    faults = [result for result in results if result.status in (Status.PARTIAL, Status.FAILED)]
    done = sum(result.status in (Status.EXPORTED, Status.INSTALLED) for result in results)
    print(f"\n{done} of {len(results)} {outcome}", file=sys.stderr)
    for result in [result for result in results if result.reason and result not in faults] + faults:
        print(f"  {result.status.value} {result.name}: {result.reason}", file=sys.stderr)
    return int(bool(faults) or not done)  # With no state at all, the token or the backends' settings are likely wrong.
