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
import itertools
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path

from .apply_cycles import CYCLE_INPUTS, CYCLES, record_cycle_seed, score_pairs
from .commit_replay import replay_commits
from .edit_recording import EDITS, record_edit_seed
from .edit_scoring import score_edits
from .mock_cloud import record_module
from .recording import ANSWERS, OracleError, Terraform, record_seed
from .scoring import INPUTS, Score, find_recordings, score_recordings

DEFAULT_BINARY = Path(os.environ.get("TFREACH_BINARY") or Path(__file__).resolve().parents[2] / "build" / "tfreach")

# Runs one command, and returns the exit status.
Run = Callable[[argparse.Namespace], int]


def seed_range(text: str) -> range:
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    seeds = range(int(match[1]), int(match[2] or match[1]) + 1) if match else None
    if not seeds:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a seed nor a range such as 1-25")
    return seeds


def record_seeds(options: argparse.Namespace, answers: str, record: Callable[[int, Terraform], int], noun: str) -> int:
    """Records each seed whose directory has no `answers` file yet. `record` returns how many of `noun` it recorded."""
    failed = []
    for seed in itertools.chain(*options.seeds):
        directory = options.out / f"seed-{seed}"
        if (directory / answers).exists():
            print(f"{directory}: already recorded")
            continue
        try:
            print(f"{directory}: {record(seed, Terraform(options.terraform, directory))} {noun}", flush=True)
        except OracleError as error:
            print(f"{directory}: not recorded: {error}", file=sys.stderr)
            failed.append(str(seed))
    if failed:
        raise OracleError(f"seeds not recorded: {' '.join(failed)}")
    return 0


def report(options: argparse.Namespace, score: Score, summary: str) -> int:
    print(*([] if options.quiet else score.disagreements), summary, sep="\n")
    figures = (score.recall, score.precision, score.exact)
    return int(score.wrong > 0 or any(got < wanted for got, wanted in zip(figures, options.at_least)))


def run_record(options: argparse.Namespace) -> int:
    return record_seeds(options, ANSWERS, record_seed, "replacements")


def run_record_module(options: argparse.Namespace) -> int:
    count = record_module(options.checkout, options.root_module, options.out, options.terraform, options.moto,
                          options.sample)
    print(f"{options.out / options.root_module}: {count} replacements")
    return 0


def run_score(options: argparse.Namespace) -> int:
    score = score_recordings(options.binary, find_recordings(options.trees), options.inputs)
    return report(options, score, f"{options.inputs}: {score}")


def run_record_cycles(options: argparse.Namespace) -> int:
    return record_seeds(options, CYCLES, record_cycle_seed, "cycles")


def run_score_cycles(options: argparse.Namespace) -> int:
    score = score_pairs(options.binary, options.trees, options.inputs, options.try_way_out)
    print(*score.disagreements, f"{options.inputs}: {score}", sep="\n")
    return int(bool(score.disagreements))


def run_record_edits(options: argparse.Namespace) -> int:
    def record(seed: int, terraform: Terraform) -> int:
        return record_edit_seed(seed, options.edits, terraform.program, terraform.directory)

    return record_seeds(options, EDITS, record, "edits")


def run_record_commits(options: argparse.Namespace) -> int:
    replay_commits(options.repository, options.root_module, [options.applied, *options.planned], options.overlay,
                   options.out, options.terraform, options.moto)
    print(f"{options.out}: recorded")
    return 0


def run_score_edits(options: argparse.Namespace) -> int:
    score = score_edits(options.binary, options.trees)
    return report(options, score, str(score))


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def recorder(name: str, run: Run, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose)
        command.add_argument("--out", type=Path, required=True)
        command.add_argument("--terraform", default="terraform", metavar="PROGRAM")
        command.set_defaults(run=run)
        return command

    def seed_recorder(name: str, run: Run, what: str) -> argparse.ArgumentParser:
        command = recorder(name, run, f"record {what} in OUT/seed-N")
        command.add_argument("seeds", nargs="+", type=seed_range, metavar="SEEDS", help="such as 7 or 1-25")
        return command

    def scorer(name: str, run: Run, answers: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=f"score the binary on each directory that holds {answers}")
        command.add_argument("trees", nargs="+", type=Path, metavar="DIR")
        command.add_argument("--binary", type=Path, default=DEFAULT_BINARY,
                             help="default: TFREACH_BINARY, or else build/tfreach")
        command.set_defaults(run=run)
        return command

    seed_recorder("record", run_record, "random terraform_data configurations")

    module = recorder("record-module", run_record_module, "record a copy of an AWS root module against a local moto")
    module.add_argument("checkout", type=Path, help="copied whole to OUT; its provisioners will run")
    module.add_argument("root_module", type=Path, nargs="?", default=Path("."), help="relative to the checkout")
    module.add_argument("--sample", type=int, metavar="N",
                        help="replace only one instance each of at most N blocks that have dependents")

    blast_score = scorer("score", run_score, ANSWERS)
    blast_score.add_argument("--inputs", choices=INPUTS, default="source",
                             help="what tfreach may read; in-place suits a root module that calls ../..")

    seed_recorder("record-cycles", run_record_cycles, "random pairs of configurations")

    cycle_score = scorer("score-cycles", run_score_cycles, CYCLES)
    cycle_score.add_argument("--inputs", choices=CYCLE_INPUTS, default="plan+state", help="what tfreach may read")
    cycle_score.add_argument("--try-way-out", metavar="PROGRAM",
                             help="run the applies that it advises with this Terraform")

    edits = seed_recorder("record-edits", run_record_edits, "random edits of random estates")
    edits.add_argument("--edits", type=int, default=15, metavar="N", help="for each seed")

    commits = recorder("record-commits", run_record_commits,
                       "apply one commit against a local moto, and plan later ones")
    commits.add_argument("repository", type=Path, help="a Git repository; its provisioners will run")
    commits.add_argument("root_module", help="relative to the repository")
    commits.add_argument("applied", metavar="COMMIT")
    commits.add_argument("planned", nargs="+", metavar="LATER_COMMIT")
    commits.add_argument("--overlay", type=Path, metavar="DIR", help="files to lay over each commit")

    edit_score = scorer("score-edits", run_score_edits, EDITS)

    for command in (module, commits):
        command.add_argument("--moto", default="moto_server", metavar="PROGRAM")
    for command in (blast_score, edit_score):
        command.add_argument("--at-least", nargs=3, type=float, default=(0, 0, 0),
                             metavar=("RECALL", "PRECISION", "EXACT"),
                             help="exit with 1 below these, as with anything wrong")
        command.add_argument("-q", "--quiet", action="store_true", help="do not print each disagreement")
    return parser


def main() -> int:
    options = make_parser().parse_args()
    try:
        return int(options.run(options))
    except (OracleError, OSError) as error:
        print(f"oracle: {error}", file=sys.stderr)
        return 1
