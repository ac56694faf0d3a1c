"""Compares `tfreach blast` with recorded answers."""
import json
import shutil
import subprocess
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .files import STATE, read_answers, scratch_folder
from .recording import ANSWERS, OracleError

# The exports that tfreach is given. With none, it reads the recording where it lies.
INPUTS = {
    "source": ("plan.json", "graph.dot"),
    "saved-plan": ("plan.json", "tfplan"),
    "plan+dot": ("plan.json", "graph.dot"),
    "state+source": (STATE,),
    "state": (STATE,),
    "in-place": (),
}
WITH_CHECKOUT = ("source", "state+source")
# Only the source shows why a plan would fail.
BLIND_TO_FAILURES = ("plan+dot", "state")
# All else in a recording is its checkout: source, installed modules, var files and the data files that it reads.
EXPORTS = shutil.ignore_patterns("plan.json", "state.json", "tfplan", "*.dot", "*.tfstate*", "*.jsonl")


@dataclass
class Score:
    real: int = 0  # the changes that Terraform planned
    listed: int = 0  # the effects that tfreach gave
    found: int = 0  # the addresses that both have
    agreed: int = 0  # those of them with the same action
    wrong: int = 0  # certain effects that Terraform did not plan, and plan failures that were missed or invented
    disagreements: list[str] = field(default_factory=list)

    @property
    def recall(self) -> float:
        return self.found / self.real if self.real else 1

    @property
    def precision(self) -> float:
        return self.found / self.listed if self.listed else 1

    @property
    def exact(self) -> float:
        union = self.real + self.listed - self.found
        return self.agreed / union if union else 1

    def __str__(self) -> str:
        return (f"recall {self.recall:.3f}, precision {self.precision:.3f}, exact {self.exact:.3f}, "
                f"wrong {self.wrong} ({self.real} real effects)")

    def add(self, subject: str, recorded: dict[str, Any], answer: dict[str, Any]) -> None:
        """Count one replacement: a line of the recording, and tfreach's answer to it."""
        if bool(recorded["errors"]) != bool(answer["failures"]):
            reasons = sorted({failure["reason"] for failure in answer["failures"]})
            self.wrong += 1
            self.disagreements.append(f"{subject}: Terraform fails with {recorded['errors']}, tfreach {reasons} WRONG")
        if recorded["errors"]:
            return  # A failed plan lists only some of its changes.
        real = recorded["effects"]
        listed = {effect["address"]: effect for effect in answer["effects"] if effect["effect"] != "dangling"}
        self.real += len(real)
        self.listed += len(listed)
        self.found += len(real.keys() & listed.keys())
        for address in sorted(real.keys() | listed.keys()):
            self.add_effect(f"{subject}: {address}", real.get(address, "nothing"), listed.get(address))

    def add_effect(self, place: str, real: str, listed: dict[str, Any] | None) -> None:
        if listed is None:
            self.disagreements.append(f"{place}: Terraform {real}, tfreach nothing")
        elif listed["effect"] == real:
            self.agreed += 1
        else:
            certain = listed["certainty"] == "certain"
            self.wrong += certain
            self.disagreements.append(f"{place}: Terraform {real}, tfreach {listed['effect']} ({listed['certainty']})"
                                      + (" WRONG" if certain else ""))


def find_recordings(trees: list[Path], answers: str = ANSWERS) -> list[Path]:
    """The directories that hold a file of this name."""
    recordings = sorted({file.parent for tree in trees for file in tree.resolve().rglob(answers)})
    if not recordings:
        raise OracleError(f"no {answers} under {', '.join(map(str, trees))}")
    return recordings


def run_tfreach(binary: Path, *arguments: str | Path) -> str:
    done = subprocess.run([binary.resolve(), *arguments], capture_output=True, text=True)
    if done.returncode:
        raise OracleError(f"tfreach {' '.join(map(str, arguments))}: exit {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def outside_checkout(directory: str, names: list[str]) -> set[str]:
    if Path(directory).name == ".terraform":
        return set(names) - {"modules"}
    return set(EXPORTS(directory, names))


def state_of_saved_plan(recording: Path) -> bytes:
    if not (recording / "tfplan").exists():
        raise OracleError(f"{recording}: it has neither a {STATE} nor a tfplan to take the state from")
    with zipfile.ZipFile(recording / "tfplan") as saved:
        return saved.read("tfstate")


def copy_inputs(recording: Path, inputs: str, target: Path) -> Path:
    if not INPUTS[inputs]:
        return recording
    if inputs in WITH_CHECKOUT:
        shutil.copytree(recording, target, ignore=outside_checkout, copy_function=shutil.copyfile, dirs_exist_ok=True)
        target.chmod(0o700)  # The recording may be read-only.
    target.mkdir(parents=True, exist_ok=True)
    for name in INPUTS[inputs]:
        if (recording / name).exists():
            shutil.copyfile(recording / name, target / name)
        elif name == STATE:
            (target / name).write_bytes(state_of_saved_plan(recording))
    return target


def score_recording(binary: Path, recording: Path, inputs: str, score: Score) -> None:
    with scratch_folder() as scratch:
        store = scratch / "store.db"
        workspace = copy_inputs(recording, inputs, scratch / "inputs" / recording.name)
        run_tfreach(binary, "ingest", workspace, "--db", store)
        for recorded in read_answers(recording / ANSWERS):
            if recorded["errors"] and inputs in BLIND_TO_FAILURES:
                continue
            subject = f"{recording.name}:{recorded['replace']}"
            score.add(subject, recorded, json.loads(run_tfreach(binary, "blast", subject, "--json", "--db", store)))


def score_recordings(binary: Path, recordings: list[Path], inputs: str) -> Score:
    score = Score()
    for recording in recordings:
        score_recording(binary, recording, inputs, score)
    if not score.real:
        raise OracleError("the recordings hold no effect to compare")
    return score
