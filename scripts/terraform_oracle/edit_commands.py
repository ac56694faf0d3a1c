"""The commands that test `tfreach preview`."""
import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from .commit_replay import replay_commits
from .edit_recording import EDITS, record_edit_seed
from .edit_scoring import score_edits
from .recording import OracleError


def run_record_edits(options: argparse.Namespace) -> int:
    failed = False
    for seed in (seed for seeds in options.seeds for seed in seeds):
        directory = options.out / f"seed-{seed}"
        try:
            if not (directory / EDITS).exists():
                record_edit_seed(seed, options.edits, options.terraform, directory)
            print(f"{directory}: recorded", flush=True)
        except OracleError as error:
            print(f"{directory}: not recorded: {error}", file=sys.stderr)
            failed = True
    return int(failed)


def run_record_commits(options: argparse.Namespace) -> int:
    replay_commits(options.repository, options.root_module, [options.applied, *options.planned], options.overlay,
                   options.out, options.terraform, options.moto)
    print(f"{options.out}: recorded")
    return 0


def run_score_edits(options: argparse.Namespace) -> int:
    score = score_edits(options.binary, options.trees)
    print(*([] if options.quiet else score.disagreements), score, sep="\n")
    figures = (score.recall, score.precision, score.exact)
    return int(score.wrong > 0 or any(got < wanted for got, wanted in zip(figures, options.at_least)))


def add_edit_commands(commands: "argparse._SubParsersAction[argparse.ArgumentParser]",
                      seed_range: Callable[[str], range], binary: Path) -> None:
    seeds = commands.add_parser("record-edits", help="record random edits of random estates in OUT/seed-N")
    seeds.add_argument("seeds", nargs="+", type=seed_range, metavar="SEEDS")
    seeds.add_argument("--edits", type=int, default=15, metavar="N", help="for each seed")
    seeds.set_defaults(run=run_record_edits)

    commits = commands.add_parser("record-commits", help="apply one commit against a local moto, and plan later ones")
    commits.add_argument("repository", type=Path, help="a Git repository; its provisioners will run")
    commits.add_argument("root_module", help="relative to the repository")
    commits.add_argument("applied", metavar="COMMIT")
    commits.add_argument("planned", nargs="+", metavar="LATER_COMMIT")
    commits.add_argument("--overlay", type=Path, metavar="DIR", help="files to lay over each commit")
    commits.add_argument("--moto", default="moto_server", metavar="PROGRAM")
    commits.set_defaults(run=run_record_commits)

    for command in (seeds, commits):
        command.add_argument("--out", type=Path, required=True)
        command.add_argument("--terraform", default="terraform", metavar="PROGRAM")

    score = commands.add_parser("score-edits", help=f"score the binary on each directory that holds an {EDITS}")
    score.add_argument("trees", nargs="+", type=Path, metavar="DIR")
    score.add_argument("--binary", type=Path, default=binary)
    score.add_argument("--at-least", nargs=3, type=float, default=(0, 0, 0), metavar=("RECALL", "PRECISION", "EXACT"),
                       help="exit with 1 below these, as with anything wrong")
    score.add_argument("-q", "--quiet", action="store_true", help="do not print each disagreement")
    score.set_defaults(run=run_score_edits)
