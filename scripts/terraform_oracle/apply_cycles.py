"""Records whether Terraform finds a cycle between two configurations, and compares `tfreach cycles` with that."""
import json
import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .configuration_pairs import generate_pair
from .files import STATE, scratch_folder, write_answers, write_files
from .recording import OracleError, Terraform
from .scoring import find_recordings, outside_checkout, run_tfreach

CYCLES = "cycles.json"
# The exports that tfreach is given. All but the graph come with the source.
CYCLE_INPUTS = {"plan+state": ("plan.json", STATE), "saved-plan": ("plan.json", "tfplan"), "plan": ("plan.json",),
                "apply-graph": ("apply.dot",)}


def write_source(terraform: Terraform, files: dict[str, str]) -> None:
    """Replaces the configuration, and installs its modules if it has any."""
    for old in terraform.directory.rglob("*.tf"):
        old.unlink()
    write_files(terraform.directory, files)
    if len(files) > 1:
        terraform.run("get")


def record_pair(terraform: Terraform, before: dict[str, str], after: dict[str, str]) -> int:
    """Apply one configuration and plan the other. Returns the number of cycles that Terraform reports."""
    directory = terraform.directory
    (directory / STATE).unlink(missing_ok=True)
    write_source(terraform, before)
    terraform.run("apply", "-auto-approve")
    write_source(terraform, after)
    planned = terraform.attempt("plan", "-json", "-out=tfplan")
    events = [json.loads(line) for line in planned.stdout.splitlines()]
    errors = [event["diagnostic"]["summary"] for event in events if event.get("@level") == "error"]
    if any(not error.startswith("Cycle: ") for error in errors) or bool(errors) != bool(planned.returncode):
        raise OracleError(f"{directory}: the plan failed for another reason than a cycle: {errors} {planned.stderr}")
    (directory / "plan.json").write_text(terraform.run("show", "-json", "tfplan"))
    (directory / "apply.dot").write_text(terraform.run("graph", "-plan=tfplan", "-draw-cycles"))
    cycles = [error.removeprefix("Cycle: ").split(", ") for error in errors]
    write_answers(directory / CYCLES, [cycles])
    return len(cycles)


def record_cycle_seed(seed: int, terraform: Terraform) -> int:
    return record_pair(terraform, *generate_pair(seed))


@dataclass
class CycleScore:
    counts: Counter[str] = field(default_factory=Counter)
    disagreements: list[str] = field(default_factory=list)

    def add(self, name: str, outcome: str, is_wrong: bool = False) -> None:
        self.counts[outcome] += 1
        if is_wrong:
            self.disagreements.append(f"{name}: {outcome}")

    def __str__(self) -> str:
        return ", ".join(f"{count} {outcome}" for outcome, count in sorted(self.counts.items()))


def lies_in(loop: dict[str, Any], members: list[str]) -> bool:
    """Whether each step on an object is one that Terraform lists. The key of a deposed object is random."""
    listed = {re.sub(r" \((destroy|forget).*\)$", " (destroy)", member) for member in members}
    return all(edge["dependent"] + (" (destroy)" if edge["action"].startswith(("destroy", "forget")) else "") in listed
               for edge in loop["edges"] if edge["action"] != "evaluate")


def compare(loops: list[dict[str, Any]], real: list[list[str]]) -> str:
    if not (loops and real):
        return "invented" if loops else "missed" if real else "clear"
    is_real = all(loop["phase"] == "apply" and any(lies_in(loop, cycle) for cycle in real) for loop in loops)
    return "found" if is_real else "wrong loop"


def way_out_works(terraform: str, recording: Path, applies: list[list[str]], scratch: Path) -> bool:
    copy = Terraform(terraform, shutil.copytree(recording, scratch / "applied"))
    return all(copy.attempt("apply", "-auto-approve", *arguments).returncode == 0 for arguments in applies)


def score_pair(binary: Path, recording: Path, inputs: str, terraform: str | None, score: CycleScore) -> None:
    real = json.loads((recording / CYCLES).read_text())
    with scratch_folder() as scratch:
        given = scratch / recording.name
        if inputs == "apply-graph":
            given.mkdir()
        else:
            shutil.copytree(recording, given, ignore=outside_checkout)
        for name in CYCLE_INPUTS[inputs]:
            shutil.copyfile(recording / name, given / name)
        run_tfreach(binary, "ingest", given, "--db", scratch / "store.db")
        answer = json.loads(run_tfreach(binary, "cycles", "--json", "--db", scratch / "store.db"))
        loops = answer["cycles"]
        in_doubt = any(gap["code"] == "apply-order" for gap in answer["coverage"]["gaps"])
        outcome = compare(loops, real)
        score.add(recording.name, outcome + (" with a gap" if in_doubt else ""),
                  is_wrong=outcome not in ("found", "clear") and not in_doubt)
        if terraform and real and loops:
            applies = loops[0]["applies"]
            if not applies:
                score.add(recording.name, "without a way out")
            elif way_out_works(terraform, recording, applies, scratch):
                score.add(recording.name, f"solved in {len(applies)} applies")
            else:
                score.add(recording.name, "not solved by the way out", is_wrong=True)


def score_pairs(binary: Path, trees: list[Path], inputs: str, terraform: str | None = None) -> CycleScore:
    """With `terraform`, each way out is also tried, on a copy."""
    score = CycleScore()
    for recording in find_recordings(trees, CYCLES):
        score_pair(binary, recording, inputs, terraform, score)
    return score
