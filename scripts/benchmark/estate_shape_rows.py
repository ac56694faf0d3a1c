"""The rows about the shapes of real estates, and about a very large state."""
from functools import partial

from .bench import Bench
from .estate_shapes import ESTATE_SHAPES, keys_of, values_and_policies
from .measure import BenchError, Cost, run, side_by_side
from .report import megabytes
from .states import write_workspaces

GROWTH = 15
LARGE_STATE_KEYS = 18_000  # which make 125 MB


def estate_shape(name: str, bench: Bench) -> None:
    shape = ESTATE_SHAPES[name]
    tenth = bench.scaled(shape.size // 10, least=2)
    bench.report.heading(f"{name} of {10 * tenth:,} / of {tenth:,}")
    stores = {size: bench.store(f"{name}-{size}") for size in (10 * tenth, tenth)}

    def compare(work: str, large: Cost, small: Cost) -> None:
        bench.report.time(work, large, small, GROWTH)
        bench.report.memory("  peak memory", large.peak, small.peak, GROWTH)

    compare("ingest", *side_by_side(bench.rounds, *(
        partial(store.ingest_anew, write_workspaces(store.file.with_suffix(""), shape.make(keys_of(size))))
        for size, store in stores.items())))
    bench.report.ratio("  size of the store", stores[10 * tenth].size(), stores[tenth].size(), GROWTH, megabytes)
    for size, store in stores.items():
        if (found := shape.count(store.answer(*shape.question))) != size:
            raise BenchError(f"{name}: `{' '.join(shape.question)}` accounts for {found} of {size}")
    if shape.question[0] != "sql":
        compare(shape.question[0], *side_by_side(bench.rounds, *(partial(store.ask_with_peak, *shape.question)
                                                                 for store in stores.values())))


def large_state(bench: Bench) -> None:
    """one state of 125 MB of Helm values and policies, against `jq length`"""
    keys = keys_of(bench.scaled(LARGE_STATE_KEYS))
    [state] = write_workspaces(bench.directory / "large-state", values_and_policies(keys)).rglob("*.tfstate")
    size, store = state.stat().st_size, bench.store("large-state")
    bench.report.heading(f"A state of {megabytes(size)} / `jq length`, and its memory / the budget")
    ingest, jq = side_by_side(bench.rounds, partial(store.ingest_anew, state), lambda: run(["jq", "length", state])[0])
    if store.count("instances") != 2 * len(keys) + 1:
        raise BenchError(f"the store lacks some instances of {state}")
    bench.report.time("ingest", ingest, jq, 3)
    bench.report.memory("  peak memory", ingest.peak, 2.5 * size + 100e6, 1)
