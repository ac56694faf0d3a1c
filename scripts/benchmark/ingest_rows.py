"""The rows about the nightly job."""
import os
from functools import partial
from pathlib import Path

from .bench import Bench
from .fleet import plans_in, set_timestamps, write_fleet
from .measure import Cost, run, side_by_side
from .report import megabytes
from .shapes import SHAPES, exports_of, write_files

LATER = "2026-01-01T03:00:00Z"


def first_ingest(bench: Bench) -> None:
    """a first ingest, against jq listing the plans' addresses"""
    bench.report.heading(f"First ingest of {3 * bench.teams:,} workspaces / jq listing their addresses")
    exports = write_fleet(bench.directory / "exports", range(bench.teams), with_source=False)
    store = bench.store("first")
    jq, bare, full = side_by_side(bench.rounds,
                                  lambda: run(["jq", "-r", ".resource_changes[].address", *plans_in(exports)])[0],
                                  partial(store.ingest_anew, exports), partial(store.ingest_anew, bench.fleet))
    bench.report.time("plan JSON and DOT", bare, jq, 1)
    bench.report.time("with the source", full, jq, 1)


def quiet_night(bench: Bench) -> None:
    """a night on which only the timestamps changed, against a first ingest"""
    bench.report.heading("A night of new timestamps / the first ingest")
    fleet = write_fleet(bench.directory / "quiet", range(bench.teams))
    store = bench.store("quiet")
    sizes = {}

    def first() -> Cost:
        set_timestamps(fleet, "2025-12-31T03:00:00Z")
        cost = store.ingest_anew(fleet)
        sizes["first"] = store.size()
        return cost

    def second() -> Cost:
        set_timestamps(fleet, LATER)
        return store.ingest(fleet, unchanged=3 * bench.teams)

    before, after = side_by_side(bench.rounds, first, second)
    bench.report.time("ingest", after, before, 0.5)
    bench.report.ratio("size of the store", store.size(), sizes["first"], 1.01, megabytes)


def compare_growth(bench: Bench, work: str, small: Path, large: Path) -> None:
    store = bench.store(large.name)
    base, grown = side_by_side(bench.rounds, partial(bench.store(small.name).ingest_anew, small),
                               partial(store.ingest_anew, large))
    bench.report.time(f"{store.count(work):,} {work}", grown, base, 12)
    bench.report.memory("  peak memory", grown.peak, base.peak, 12)


def growth(bench: Bench) -> None:
    """ten times the workspaces, and one workspace ten times the size"""
    bench.report.heading("First ingest of many workspaces, and of one large one / a tenth of that")
    compare_growth(bench, "workspaces", bench.fleet, bench.tenfold_fleet)
    compare_growth(bench, "instances", bench.monolith, bench.tenfold_monolith)


def memory(bench: Bench) -> None:
    """peak memory, against 2.5 times the largest document for each thread, plus 100 MB"""
    bench.report.heading("Peak memory of an ingest / 2.5 times the largest document for each thread, plus 100 MB")
    make, size = SHAPES["hub"]
    hub = write_files(bench.directory / "hub", exports_of(make(bench.scaled(size))))
    for root, threads in ((bench.fleet, len(os.sched_getaffinity(0))), (bench.tenfold_monolith, 1), (hub, 1)):
        largest = max(plan.stat().st_size for plan in root.rglob("plan.json"))
        cost = bench.store("memory").ingest_anew("--jobs", str(threads), root)
        bench.report.memory(f"{root.name}, {megabytes(largest)}, -j{threads}", cost.peak,
                            2.5 * largest * threads + 100e6, 1)
