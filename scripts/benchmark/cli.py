"""Measure tfreach against its speed targets, on inputs made from examples/estate.

  scripts/bench                       every row, at full scale
  scripts/bench --scale 0.1 first     one row, at a tenth of its size

A line gives the median wall time, memory or size of two runs that took turns, their ratio, the highest ratio that
meets the target, and the same ratio in CPU time. The exit status is 2 if a target is missed.
"""
import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from terraform_oracle.cli import DEFAULT_BINARY
from terraform_oracle.recording import OracleError

from . import estate_shape_rows, ingest_rows, join_rows, look_up_rows, night_rows, release_rows, shape_rows
from .bench import Bench
from .estate_shapes import ESTATE_SHAPES
from .measure import BenchError
from .preview_rows import preview
from .shapes import SHAPES

ROWS: dict[str, Callable[[Bench], None]] = {
    "first": ingest_rows.first_ingest, "quiet": ingest_rows.quiet_night, "growth": ingest_rows.growth,
    "memory": ingest_rows.memory, "look-ups": look_up_rows.look_ups, "terraform": look_up_rows.against_terraform,
    "joins": join_rows.joins, "year": look_up_rows.year, "preview": preview,
    **{name: partial(shape_rows.shape, name) for name in SHAPES},
    **{name: partial(estate_shape_rows.estate_shape, name) for name in ESTATE_SHAPES},
    "large-state": estate_shape_rows.large_state, "release": release_rows.against_release, "night": night_rows.night}


def describe(row: str) -> str:
    if row in ESTATE_SHAPES:
        return f"{ESTATE_SHAPES[row].make.__doc__}; N is {ESTATE_SHAPES[row].size:,}, against a tenth of that"
    return f"a {row} of {SHAPES[row][1]:,}, against a tenth of that" if row in SHAPES else str(ROWS[row].__doc__)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     epilog="rows:\n" + "\n".join(f"  {row:<17} {describe(row)}" for row in ROWS))
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    parser.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    parser.add_argument("--release", type=Path, metavar="BINARY", help="a build of release 1.0.0, to compare with")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size (default 1)")
    parser.add_argument("--rounds", type=int, default=3, help="how often each pair runs (default 3)")
    parser.add_argument("--keep", type=Path, metavar="DIR",
                        help="leave the inputs and stores in this new directory, to profile with")
    options = parser.parse_args()
    if unknown := [row for row in options.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(ROWS)}")
    if not (options.scale > 0 and options.rounds > 0):
        parser.error("--scale and --rounds must be above 0")
    if not options.binary.is_file():
        parser.error(f"{options.binary} is missing: cmake --preset release && cmake --build --preset release")
    return options


def main() -> int:
    options = parse_options()
    try:
        with tempfile.TemporaryDirectory(prefix="tfreach-bench-") as temporary:
            if options.keep:
                options.keep.mkdir(parents=True)
            bench = Bench(options.binary.resolve(), Path(options.keep or temporary).resolve(), options.scale,
                          options.rounds, options.release and options.release.resolve())
            for name, row in ROWS.items():
                if name in (options.rows or ROWS):
                    row(bench)
    except (BenchError, OracleError, OSError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return 1
    return 2 if bench.report.missed else 0
