"""Runs programs as new processes and takes their cost."""
import os
import shlex
import statistics
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

Word = str | Path


class BenchError(Exception):
    """A measurement could not be made, or would mean nothing."""


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system, of all threads and of the children that it waited for
    peak: float = 0  # bytes resident, where that was asked for


def run(command: Sequence[Word], environment: Mapping[str, str] = os.environ) -> tuple[Cost, str]:
    """The cost and the output. Output goes to files, so that no reader competes for a processor."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        streams = [(os.POSIX_SPAWN_DUP2, out.fileno(), 1), (os.POSIX_SPAWN_DUP2, err.fileno(), 2)]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawnp(words[0], words, environment, file_actions=streams), 0)
        wall = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status:
            raise BenchError(f"{shlex.join(words[:8])} failed:\n{err.read()[-2000:].strip()}")
        return Cost(wall, usage.ru_utime + usage.ru_stime), out.read()


def run_with_peak(command: Sequence[Word]) -> tuple[Cost, str]:
    """Linux counts a parent's memory into its child's peak, so the parent is GNU time, which is small."""
    with tempfile.NamedTemporaryFile("r") as kibibytes:
        cost, output = run(["time", "--format=%M", f"--output={kibibytes.name}", *command])
        return replace(cost, peak=int(kibibytes.read()) * 1024), output


def side_by_side(rounds: int, *jobs: Callable[[], Cost]) -> list[Cost]:
    """The median cost of each job. They take turns, so that a change in the machine's load meets them all."""
    costs = zip(*([job() for job in jobs] for _ in range(rounds)))
    return [Cost(statistics.median(cost.wall for cost in runs), statistics.median(cost.cpu for cost in runs),
                 statistics.median(cost.peak for cost in runs)) for runs in costs]
