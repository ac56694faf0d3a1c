"""`blast` against Terraform's recorded answers."""
import json
import shutil

import pytest

from terraform_oracle.scoring import copy_inputs, find_recordings, score_recordings


@pytest.fixture
def recordings(examples, corpus, tmp_path):
    for folder in (examples / "estate", corpus / "answers" / "estate"):
        shutil.copytree(folder, tmp_path / "estate", dirs_exist_ok=True)
    return find_recordings([tmp_path / "estate", corpus / "language"])


@pytest.mark.parametrize("inputs", ["source", "saved-plan"])
def test_with_source_every_answer_is_terraforms(inputs, tfreach, recordings):
    score = score_recordings(tfreach.binary, recordings, inputs)
    assert (score.disagreements, score.real) == ([], 128)


def test_without_source_nothing_is_missed_or_wrongly_certain(tfreach, recordings):
    score = score_recordings(tfreach.binary, recordings, "plan+dot")
    assert (score.wrong, score.recall) == (0, 1) and score.exact >= 0.9, "\n".join(score.disagreements)


def test_public_modules_without_source(tfreach, shared):
    score = score_recordings(tfreach.binary, find_recordings([shared / "corpus" / "modules"]), "plan+dot")
    assert score.wrong == 0 and score.recall >= 0.98 and score.precision >= 0.9 and score.exact >= 0.85, str(score)


@pytest.mark.parametrize("inputs", ["source", "plan+dot"])
def test_other_workspaces_get_what_they_planned(inputs, tfreach, examples, corpus, tmp_path):
    for workspace in ("app", "network", "storage"):
        copy_inputs(examples / "estate" / workspace, inputs, tmp_path / "in" / workspace)
    tfreach.ingest(tmp_path / "in")
    for case in map(json.loads, (corpus / "answers" / "estate" / "downstream.jsonl").read_text().splitlines()):
        planned = case["effects"] | dict.fromkeys(case["dangling"], "dangling")
        said = {f"{one['workspace']}:{one['address']}": one for one in tfreach.json("blast", case["replace"])["effects"]
                if not case["replace"].startswith(one["workspace"] + ":")}
        assert {name: said[name]["effect"] for name in planned} == planned
        certain = {name for name, one in said.items() if one["certainty"] == "certain"}
        assert certain == set(planned) if inputs == "source" else certain <= set(planned)
