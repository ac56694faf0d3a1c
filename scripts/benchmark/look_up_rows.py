"""The rows about questions, each asked by a new process."""
import os
import random
import shutil
from datetime import date, timedelta
from functools import partial

from terraform_oracle.mock_cloud import LOCAL_BACKEND, mock_environment, moto_server
from terraform_oracle.recording import Terraform

from .bench import Bench
from .fleet import FIRST_NIGHT, NEXT_NIGHT, WORKSPACES, own, write_fleet, write_workspace
from .measure import BenchError, run, side_by_side
from .report import megabytes
from .shapes import chain, exports_of, write_files
from .store import Store

INSTANCES = 1_000_000
FILLER_SIZE = 1_000
YEAR_TEAMS = 50
NIGHTS = 365
ROUNDS_PER_ROUND = 15  # a question takes so little time that noise matters more

# Each with the key of its answer's list. Team 0 is as on the estate's second night, when changes are pending.
QUESTIONS = {
    "effects": ("blast", "team-0/network:aws_vpc.main"),
    "nodes": ("dependents", "team-0/network:aws_vpc.main"),
    "holders": ("find", "subnet-" + own("3f79d6e1abc0c53cb", 0)),
    "chain": ("why", 'team-0/app:module.service["api.v2"].aws_lb_target_group_attachment.this'),
}


def compare_questions(bench: Bench, store: Store, base: Store, target: float) -> None:
    for key, question in QUESTIONS.items():
        if not 0 < len(base.answer(*question)[key]) == len(store.answer(*question)[key]):
            raise BenchError(f"`{' '.join(question)}` answers nothing, or not the same from both stores")
        cost, usual = side_by_side(ROUNDS_PER_ROUND * bench.rounds, partial(store.ask, *question),
                                   partial(base.ask, *question))
        bench.report.time(question[0], cost, usual, target)


def add_next_night(bench: Bench, store: Store) -> Store:
    store.ingest(write_fleet(bench.directory / "team", [0], NEXT_NIGHT), changed=len(WORKSPACES))
    return store


def large_store(bench: Bench) -> Store:
    """The tenfold fleet, and chains to make up the number."""
    store = bench.store("large")
    if store.file.exists():
        return store
    store.ingest(bench.tenfold_fleet)
    files, filler = exports_of(chain(FILLER_SIZE - 1), prefix="PREFIX"), bench.directory / "filler"
    for first in range(store.count("instances"), bench.scaled(INSTANCES), FILLER_SIZE):
        write_files(filler / f"chain-{first}", {name: text.replace("PREFIX", f"id{first}")
                                                for name, text in files.items()})
    if filler.exists():
        store.ingest(filler)
        shutil.rmtree(filler)
    return add_next_night(bench, store)


def look_ups(bench: Bench) -> None:
    """questions to a store of a million instances, against one of three workspaces"""
    large, small = large_store(bench), bench.store("small")
    small.ingest(write_fleet(bench.directory / "team", [0]))
    bench.report.heading(f"Questions to {large.count('instances'):,} instances in {large.count('workspaces'):,} "
                         f"workspaces ({megabytes(large.size())}) / to three workspaces")
    compare_questions(bench, large, add_next_night(bench, small), 2)


def provider_mirror() -> str | None:
    """None, with a word on why, where Terraform cannot be run."""
    mirror = os.environ.get("TFREACH_PROVIDER_MIRROR")
    if mirror and shutil.which("terraform") and shutil.which("moto_server"):
        return mirror
    print("  skipped: this needs Terraform, moto and a local copy of the AWS provider. "
          "Run `scripts/setup ci` and `source scripts/offline-tools.sh`.")
    return None


def against_terraform(bench: Bench) -> None:
    """the same questions, against `terraform plan -replace` on a loopback moto"""
    bench.report.heading("Questions to the large store / `terraform plan -replace=aws_vpc.main` in `network`")
    if not (mirror := provider_mirror()):
        return
    store, network = large_store(bench), bench.directory / "network"
    shutil.copytree(FIRST_NIGHT / "network", network)
    (network / "backend_override.tf").write_text(LOCAL_BACKEND)
    with moto_server("moto_server") as url:
        terraform = Terraform("terraform", network, {**mock_environment(url), "CHECKPOINT_DISABLE": "1"})
        terraform.run("init", f"-plugin-dir={mirror}")
        terraform.run("apply", "-auto-approve")
        command = ["terraform", f"-chdir={network}", "plan", "-input=false", "-replace=aws_vpc.main"]
        plan, *costs = side_by_side(bench.rounds, lambda: run(command, terraform.environment)[0],
                                    *(partial(store.ask, *question) for question in QUESTIONS.values()))
    for question, cost in zip(QUESTIONS.values(), costs):
        bench.report.time(question[0], cost, plan, 0.01)


def year(bench: Bench) -> None:
    """365 nights with 2% of the workspaces changing, against one night"""
    teams, nights = range(bench.scaled(YEAR_TEAMS)), bench.scaled(NIGHTS, least=3)
    workspaces = [(team, workspace) for team in teams for workspace in WORKSPACES]
    changing = max(1, round(0.02 * len(workspaces)))
    bench.report.heading(f"{nights} nights, each changing {changing} of {len(workspaces)} workspaces / the last alone")
    fleet = write_fleet(bench.directory / "year", teams)
    store, last = bench.store("year"), bench.store("last-night")
    chance = random.Random(0)
    on_next_night: set[tuple[int, str]] = set()
    for night in range(nights):
        # A workspace that changes goes from one of the estate's two nights to the other.
        changed = set(chance.sample(workspaces, changing))
        if night == nights - 1:
            changed |= {(0, workspace) for workspace in WORKSPACES}
            on_next_night -= {(0, workspace) for workspace in WORKSPACES}
        on_next_night ^= changed
        for one in changed:
            write_workspace(fleet, *one, NEXT_NIGHT if one in on_next_night else FIRST_NIGHT)
        at = str(date(2025, 1, 1) + timedelta(night))
        store.ingest("--at", at, fleet, **({"changed": changing} if 0 < night < nights - 1 else {}))
    last.ingest("--at", at, fleet)
    bench.report.ratio("size of the store", store.size(), last.size(), 2, megabytes)
    compare_questions(bench, store, last, 1.5)
