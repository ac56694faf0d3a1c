"""Compares `tfreach blast` with recorded answers."""
import json
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .recording import ANSWERS, OracleError

# The files that tfreach is given. With none, it reads the recording where it lies.
INPUTS = {
    "source": ("plan.json", "graph.dot", "**/*.tf", "**/*.tf.json", ".terraform/modules/modules.json"),
    "saved-plan": ("plan.json", "tfplan"),
    "plan+dot": ("plan.json", "graph.dot"),
    "in-place": (),
}


@dataclass
class Score:
    real: int = 0
    listed: int = 0
    found: int = 0
    agreed: int = 0
    wrong: int = 0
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


def find_recordings(trees: list[Path]) -> list[Path]:
    recordings = sorted({answers.parent for tree in trees for answers in tree.resolve().rglob(ANSWERS)})
    if not recordings:
        raise OracleError(f"no {ANSWERS} under {', '.join(map(str, trees))}")
    return recordings


def run_tfreach(binary: Path, *arguments: str | Path) -> str:
    done = subprocess.run([binary.resolve(), *arguments], capture_output=True, text=True)
    if done.returncode:
        raise OracleError(f"tfreach {' '.join(map(str, arguments))}: exit {done.returncode}: {done.stderr.strip()}")
    return done.stdout


def copy_inputs(recording: Path, inputs: str, target: Path) -> Path:
    if not INPUTS[inputs]:
        return recording
    for path in (path for pattern in INPUTS[inputs] for path in recording.glob(pattern)):
        copy = target / path.relative_to(recording)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    return target


def score_recording(binary: Path, recording: Path, inputs: str, score: Score) -> None:
    with tempfile.TemporaryDirectory(prefix="tfreach-oracle-") as scratch:
        store = Path(scratch, "store.db")
        workspace = copy_inputs(recording, inputs, Path(scratch, "inputs", recording.name))
        run_tfreach(binary, "ingest", workspace, "--db", store)
        for recorded in map(json.loads, (recording / ANSWERS).read_text().splitlines()):
            if recorded["errors"] and inputs == "plan+dot":
                continue  # Only the source shows why a plan would fail.
            subject = f"{recording.name}:{recorded['replace']}"
            score.add(subject, recorded, json.loads(run_tfreach(binary, "blast", subject, "--json", "--db", store)))


def score_recordings(binary: Path, recordings: list[Path], inputs: str) -> Score:
    score = Score()
    for recording in recordings:
        score_recording(binary, recording, inputs, score)
    if not score.real:
        raise OracleError("the recordings hold no effect to compare")
    return score
