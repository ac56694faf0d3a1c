"""Test `tfreach blast` against Terraform itself: record what each `plan -replace` does, then score the binary.

  scripts/oracle record 1-200 --out recordings
  scripts/oracle record-module terraform-aws-vpc examples/simple --out recordings/vpc
  scripts/oracle score recordings --inputs saved-plan --at-least 0.99 0.97 0.97

  recall     the share of Terraform's changes that tfreach lists
  precision  the share of tfreach's effects that Terraform plans
  exact      the share with address and action both right, of all that either lists
  wrong      certain effects that Terraform does not plan, and plan failures missed or invented

`tfreach cycles` is tested on pairs of configurations, of which the first is applied and the second planned:

  scripts/oracle record-cycles 1-100 --out pairs
  scripts/oracle score-cycles pairs --try-way-out terraform

`tfreach preview` is tested on edits. `sure` is the share of Terraform's changes that it gives rightly as certain.

  scripts/oracle record-edits 1-20 --out edits
  scripts/oracle record-commits terraform-aws-vpc examples/simple v6.0.0 v6.1.0 v6.2.0 --out edits/vpc
  scripts/oracle score-edits edits --at-least 0.99 0.97 0.97
"""
import argparse
import re
import sys
from pathlib import Path

from .apply_cycles import CYCLE_INPUTS, CYCLES, record_cycle_seed, score_pairs
from .edit_commands import add_edit_commands
from .mock_cloud import record_module
from .recording import ANSWERS, OracleError, Terraform, record_seed
from .scoring import INPUTS, find_recordings, score_recordings

DEFAULT_BINARY = Path(__file__).resolve().parents[2] / "build" / "tfreach"


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    seeds = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a seed nor a range such as 1-25")
    return seeds


def run_record(options: argparse.Namespace) -> int:
    failed = []
    for seed in (seed for seeds in options.seeds for seed in seeds):
        directory = options.out / f"seed-{seed}"
        if (directory / ANSWERS).exists():
            print(f"{directory}: already recorded")
            continue
        try:
            print(f"{directory}: {record_seed(seed, Terraform(options.terraform, directory))} replacements", flush=True)
        except OracleError as error:
            print(error, file=sys.stderr)
            failed.append(str(seed))
    if failed:
        raise OracleError(f"seeds not recorded: {' '.join(failed)}")
    return 0


def run_record_module(options: argparse.Namespace) -> int:
    count = record_module(options.checkout, options.root_module, options.out, options.terraform, options.moto,
                          options.sample)
    print(f"{options.out / options.root_module}: {count} replacements")
    return 0


def run_score(options: argparse.Namespace) -> int:
    score = score_recordings(options.binary, find_recordings(options.trees), options.inputs)
    print(*([] if options.quiet else score.disagreements), f"{options.inputs}: {score}", sep="\n")
    figures = (score.recall, score.precision, score.exact)
    return int(score.wrong > 0 or any(got < wanted for got, wanted in zip(figures, options.at_least)))


def run_record_cycles(options: argparse.Namespace) -> int:
    for seed in (seed for seeds in options.seeds for seed in seeds):
        directory = options.out / f"seed-{seed}"
        if not (directory / CYCLES).exists():
            print(f"{directory}: {record_cycle_seed(seed, Terraform(options.terraform, directory))} cycles", flush=True)
    return 0


def run_score_cycles(options: argparse.Namespace) -> int:
    score = score_pairs(options.binary, options.trees, options.inputs, options.try_way_out)
    print(*score.disagreements, f"{options.inputs}: {score}", sep="\n")
    return int(bool(score.disagreements))


def add_cycle_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    record = commands.add_parser("record-cycles", help="record random pairs of configurations in OUT/seed-N")
    record.add_argument("seeds", nargs="+", type=seed_range, metavar="SEEDS")
    record.add_argument("--out", type=Path, required=True)
    record.add_argument("--terraform", default="terraform", metavar="PROGRAM")
    record.set_defaults(run=run_record_cycles)

    score = commands.add_parser("score-cycles", help=f"score the binary on each directory that holds a {CYCLES}")
    score.add_argument("trees", nargs="+", type=Path, metavar="DIR")
    score.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    score.add_argument("--inputs", choices=CYCLE_INPUTS, default="plan+state", help="what tfreach may read")
    score.add_argument("--try-way-out", metavar="PROGRAM", help="run the applies that it advises with this Terraform")
    score.set_defaults(run=run_score_cycles)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    seeds = commands.add_parser("record", help="record random terraform_data configurations in OUT/seed-N")
    seeds.add_argument("seeds", nargs="+", type=seed_range, metavar="SEEDS", help="such as 7 or 1-25")
    seeds.set_defaults(run=run_record)

    module = commands.add_parser("record-module", help="record a copy of an AWS root module against a local moto")
    module.add_argument("checkout", type=Path, help="copied whole to OUT; its provisioners will run")
    module.add_argument("root_module", type=Path, nargs="?", default=Path("."), help="relative to the checkout")
    module.add_argument("--moto", default="moto_server", metavar="PROGRAM")
    module.add_argument("--sample", type=int, metavar="N",
                        help="replace only one instance each of at most N blocks that have dependents")
    module.set_defaults(run=run_record_module)

    for command in (seeds, module):
        command.add_argument("--out", type=Path, required=True)
        command.add_argument("--terraform", default="terraform", metavar="PROGRAM")

    score = commands.add_parser("score", help=f"score the binary on each directory that holds a {ANSWERS}")
    score.add_argument("trees", nargs="+", type=Path, metavar="DIR")
    score.add_argument("--binary", type=Path, default=DEFAULT_BINARY)
    score.add_argument("--inputs", choices=INPUTS, default="source",
                       help="what tfreach may read; in-place suits a root module that calls ../..")
    score.add_argument("--at-least", nargs=3, type=float, default=(0, 0, 0), metavar=("RECALL", "PRECISION", "EXACT"),
                       help="exit with 1 below these, as with anything wrong")
    score.add_argument("-q", "--quiet", action="store_true", help="do not print each disagreement")
    score.set_defaults(run=run_score)
    add_cycle_commands(commands)
    add_edit_commands(commands, seed_range, DEFAULT_BINARY)
    return parser


def main() -> int:
    options = make_parser().parse_args()
    try:
        return int(options.run(options))
    except (OracleError, OSError) as error:
        print(f"oracle: {error}", file=sys.stderr)
        return 1
