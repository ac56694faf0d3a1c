"""Compares `tfreach preview` with recorded edits."""
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .edit_recording import EDITS, copy_edited
from .files import read_answers, scratch_folder
from .recording import OracleError
from .scoring import Score, find_recordings, run_tfreach


@dataclass
class EditScore(Score):
    edits: int = 0
    failed_plans: int = 0
    certain: int = 0  # the effects that tfreach called certain, and that Terraform planned

    @property
    def sure(self) -> float:
        return self.certain / self.real if self.real else 1

    def __str__(self) -> str:
        return f"{self.edits} edits, {self.failed_plans} failed plans: sure {self.sure:.3f}, {super().__str__()}"

    def add_effect(self, place: str, real: str, listed: dict[str, Any] | None) -> None:
        super().add_effect(place, real, listed)
        self.certain += listed is not None and (listed["effect"], listed["certainty"]) == (real, "certain")

    def add_edit(self, title: str, case: dict[str, Any], answer: dict[str, Any], workspaces: dict[str, str]) -> None:
        self.edits += 1
        for state in case.get("only", workspaces):
            errors = case.get("errors", ["an error"]) if state in case.get("failing", []) else []
            self.failed_plans += bool(errors)
            own = {key: [row for row in answer[key] if row["workspace"] == workspaces[state]]
                   for key in ("effects", "failures")}
            recorded = {"effects": case["effects"].get(state, {}), "errors": errors}
            self.add(f"{title}: {workspaces[state]}", recorded, own)


def workspaces_by_state(binary: Path, bucket: Path, store: Path) -> dict[str, str]:
    rows = json.loads(run_tfreach(binary, "sql", "SELECT workspace, lineage FROM workspaces", "--json", "--db", store))
    by_lineage = {row["lineage"]: row["workspace"] for row in rows["rows"]}
    lineages = {str(file.relative_to(bucket)): json.loads(file.read_text())["lineage"]
                for file in sorted(bucket.rglob("*")) if file.is_file()}
    if missing := [state for state, lineage in lineages.items() if lineage not in by_lineage]:
        raise OracleError(f"{bucket}: no workspace for {', '.join(missing)}")
    return {state: by_lineage[lineage] for state, lineage in lineages.items()}


def score_edit_recording(binary: Path, recording: Path, score: EditScore) -> None:
    with scratch_folder() as scratch:
        store = scratch / "store.db"
        run_tfreach(binary, "ingest", recording / "bucket", "--source", recording / "repo", "--db", store)
        workspaces = workspaces_by_state(binary, recording / "bucket", store)
        for number, case in enumerate(read_answers(recording / EDITS)):
            edited = scratch / str(number)
            copy_edited(recording / "repo", case["edit"], edited)
            answer = run_tfreach(binary, "preview", edited, "--from", recording / "repo", "--json", "--db", store)
            score.add_edit(f"{recording.name}: {case['name']}", case, json.loads(answer), workspaces)


def score_edits(binary: Path, trees: list[Path]) -> EditScore:
    score = EditScore()
    for recording in find_recordings(trees, EDITS):
        score_edit_recording(binary, recording, score)
    if not score.edits:
        raise OracleError(f"no {EDITS} with an edit under {', '.join(map(str, trees))}")
    return score
