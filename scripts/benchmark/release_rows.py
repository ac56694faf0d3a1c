"""The row against release 1.0.0. Each release reads a store of its own making."""
from functools import partial

from .bench import Bench
from .look_up_rows import QUESTIONS, ROUNDS_PER_ROUND
from .measure import BenchError, side_by_side
from .report import megabytes
from .store import Store


def against_release(bench: Bench) -> None:
    """the fleet's store, `blast` and `lint`, against those of release 1.0.0"""
    bench.report.heading("This build / release 1.0.0")
    if not bench.release:
        print("  skipped: build release 1.0.0, and name its binary with --release.")
        return
    ours, theirs = stores = bench.store("ours"), Store(bench.release, bench.directory / "release.db")
    for store in stores:
        store.ingest(bench.fleet)
    bench.report.ratio(f"the store of {3 * bench.teams:,} workspaces", ours.size(), theirs.size(), 1, megabytes)

    def compare(work: str, question: tuple[str, ...], key: str, rounds: int, target: float) -> None:
        if not all(store.answer(*question)[key] for store in stores):
            raise BenchError(f"`{' '.join(question)}` answers nothing")
        cost, base = side_by_side(rounds, *(partial(store.ask, *question) for store in stores))
        bench.report.time(work, cost, base, target)

    compare("blast on it", QUESTIONS["effects"], "effects", ROUNDS_PER_ROUND * bench.rounds, 0.5)
    for store in stores:
        store.ingest(bench.further_teams)
    compare(f"lint on {ours.count('workspaces'):,} workspaces", ("lint",), "findings", bench.rounds, 0.2)
