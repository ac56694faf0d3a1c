"""The differential tester itself: a fault in it would hide faults in `blast`."""
import json
import shutil
import zipfile

import pytest

from terraform_oracle.configuration import generate
from terraform_oracle.mock_cloud import mock_environment, record_module, require_mocked_providers
from terraform_oracle.recording import ANSWERS, OracleError, Terraform, record, sample_instances
from terraform_oracle.scoring import Score, copy_inputs


def answers(folder):
    return [json.loads(line) for line in (folder / ANSWERS).read_text().splitlines()]


def effect(address, action, certainty="certain"):
    return {"address": address, "effect": action, "certainty": certainty}


def test_a_seed_names_one_configuration():
    assert generate(7) == generate(7)
    assert len({generate(seed).files["main.tf"] for seed in range(200)}) == 200


def test_a_recording_equals_the_answers_in_the_corpus(terraform, corpus, tmp_path):
    shutil.copy(corpus / "language/triggers/main.tf", tmp_path)
    runner = Terraform(terraform, tmp_path)
    runner.run("init")
    record(runner)
    assert answers(tmp_path) == answers(corpus / "language/triggers")


def test_a_sample_has_one_instance_of_each_block_with_dependents():
    addresses = ['module.m["a]"].t.used[0]', 'module.m["a]"].t.used[1]', "t.also", "t.leaf"]
    inner = {"resources": [{"depends_on": ["t.also"]}]}
    root = {"resources": [{"depends_on": ["module.m.t.used"]}], "child_modules": [inner]}
    plan = {"resource_changes": [{"address": address, "mode": "managed"} for address in addresses],
            "prior_state": {"values": {"root_module": root}}}
    assert sorted(sample_instances(plan, 9)) == addresses[1:3]
    assert len(sample_instances(plan, 1)) == 1


def test_each_measure_counts_its_own_mistakes():
    score = Score()
    real = {"right": "update", "missed": "update", "stronger": "replace", "read": "read"}
    listed = [effect("right", "update"), effect("stronger", "update"), effect("read", "read", "possible"),
              effect("guess", "update", "possible"), effect("invented", "replace"), effect("held", "dangling")]
    score.add("w:x", {"effects": real, "errors": []}, {"effects": listed, "failures": []})
    assert (score.recall, score.precision, score.exact, score.wrong) == (3 / 4, 3 / 5, 2 / 6, 2)
    assert score.disagreements == [
        "w:x: guess: Terraform nothing, tfreach update (possible)",
        "w:x: invented: Terraform nothing, tfreach replace (certain) WRONG",
        "w:x: missed: Terraform update, tfreach nothing",
        "w:x: stronger: Terraform replace, tfreach update (certain) WRONG"]


@pytest.mark.parametrize("fails, predicted, wrong", [(1, 1, 0), (1, 0, 1), (0, 1, 1), (0, 0, 0)])
def test_a_missed_or_invented_failure_is_wrong(fails, predicted, wrong):
    score = Score()
    score.add("w:x", {"effects": {}, "errors": ["Invalid count argument"] * fails},
              {"effects": [], "failures": [{"reason": "unknown_count"}] * predicted})
    assert score.wrong == wrong


@pytest.mark.parametrize("inputs, copied", [
    ("source", ["plan.json", "graph.dot", "main.tf", "terraform.tfvars", "m/a.yaml", ".terraform/modules/x/main.tf"]),
    ("state+source", ["terraform.tfstate", "main.tf", "terraform.tfvars", "m/a.yaml", ".terraform/modules/x/main.tf"]),
    ("state", ["terraform.tfstate"])])
def test_each_kind_of_input_gets_its_own_files(write, tmp_path, inputs, copied):
    recording = write(dict.fromkeys([
        "plan.json", "graph.dot", ANSWERS, "main.tf", "terraform.tfvars", "m/a.yaml", "upstream/terraform.tfstate",
        ".terraform/modules/x/main.tf", ".terraform/providers/p"], ""))
    with zipfile.ZipFile(recording / "tfplan", "w") as saved:
        saved.writestr("tfstate", "{}")
    target = copy_inputs(recording, inputs, tmp_path / "copy")
    assert sorted(str(path.relative_to(target)) for path in target.rglob("*") if path.is_file()) == sorted(copied)


def test_a_module_is_recorded_against_moto_and_its_own_state_is_left_alone(terraform, moto, write, tmp_path):
    own_state = tmp_path / "own.tfstate"
    checkout = write({
        "main.tf": 'resource "aws_vpc" "this" { cidr_block = "10.0.0.0/16" }\noutput "id" { value = aws_vpc.this.id }',
        "example/main.tf": f'terraform {{\n backend "local" {{ path = "{own_state}" }}\n}}\n'
                           'module "vpc" { source = "../" }\n'
                           'resource "aws_route_table" "main" { vpc_id = module.vpc.id }'})
    record_module(checkout, "example", tmp_path / "out", terraform, moto)
    assert answers(tmp_path / "out/example") == [
        {"replace": "aws_route_table.main", "effects": {}, "errors": []},
        {"replace": "module.vpc.aws_vpc.this", "effects": {"aws_route_table.main": "replace"}, "errors": []}]
    assert not own_state.exists()
    assert [path.name for path in (checkout / "example").iterdir()] == ["main.tf"]


def test_a_provider_that_is_not_mocked_is_refused(write):
    root = write({".terraform.lock.hcl": 'provider "host/hashicorp/aws" {}\nprovider "host/hashicorp/google" {}\n'})
    with pytest.raises(OracleError, match="does not stand in for hashicorp/google, so"):
        require_mocked_providers(root)


def test_real_aws_settings_are_not_passed_on(monkeypatch):
    monkeypatch.setenv("AWS_PROFILE", "production")
    assert "AWS_PROFILE" not in mock_environment("http://127.0.0.1:1")


def test_the_shell_cannot_redirect_a_recording(terraform, write, monkeypatch):
    monkeypatch.setenv("TF_WORKSPACE", "production")
    monkeypatch.setenv("TF_CLI_ARGS_plan", "-destroy")
    root = write({"main.tf": 'resource "terraform_data" "a" {}'})
    assert Terraform(terraform, root).plan() == ({"terraform_data.a": "create"}, [])
    assert not (root / "terraform.tfstate.d").exists()
