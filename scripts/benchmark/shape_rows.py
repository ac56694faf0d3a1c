"""The rows about shapes: each at full size against a tenth of that."""
from functools import partial

from .bench import Bench
from .measure import BenchError, side_by_side
from .shapes import FIRST, SHAPES, Block, exports_of, write_files
from .store import Store


def questions(blocks: list[Block]) -> list[tuple[str, ...]]:
    last = blocks[-1]
    return [("blast", FIRST), ("dependents", FIRST), ("why", last.address(last.indexes()[-1])), ("lint",)]


def check_answers(store: Store, blocks: list[Block]) -> None:
    """A quick answer that stops short would look like speed."""
    blast, dependents, why, lint = (store.answer(*question) for question in questions(blocks))
    redundant = [finding for finding in lint["findings"] if finding["rule"] == "redundant-depends-on"]
    found = (len(blast["effects"]), len(dependents["nodes"]), why["chain"][-1]["address"], len(redundant))
    expected = (sum(len(block.indexes()) for block in blocks), len(blocks), FIRST,
                sum(bool(block.after) for block in blocks))
    if found != expected:
        raise BenchError(f"{store.file.stem}: blast, dependents, why and lint gave {found} in place of {expected}")


def shape(name: str, bench: Bench) -> None:
    make, full_size = SHAPES[name]
    tenth = bench.scaled(full_size // 10, least=2)
    bench.report.heading(f"A {name} of {10 * tenth:,} / of {tenth:,}")
    sides = [(bench.store(f"{name}-{size}"), make(size)) for size in (10 * tenth, tenth)]
    large, small = side_by_side(bench.rounds, *(
        partial(store.ingest_anew, write_files(store.file.with_suffix(""), exports_of(blocks)))
        for store, blocks in sides))
    bench.report.time("ingest", large, small, 12)
    bench.report.memory("  peak memory", large.peak, small.peak, 12)
    for store, blocks in sides:
        check_answers(store, blocks)
    for pair in zip(*(questions(blocks) for _, blocks in sides)):
        large, small = side_by_side(bench.rounds, *(partial(store.ask, *question)
                                                    for (store, _), question in zip(sides, pair)))
        bench.report.time(pair[0][0], large, small, 12)
