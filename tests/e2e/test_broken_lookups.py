"""A pull request that takes away what another workspace reads must not pass the gate."""
import json

import pytest


def failures(tfreach, plan):
    answer = tfreach.json("blast", "--plan", plan, "--fail-on", "failure", code=1)
    return {(row["workspace"], row["address"], row["reason"]) for row in answer["failures"]}


@pytest.mark.parametrize("inputs", ["exports", "bucket"])
def test_a_renamed_parameter_or_output_names_its_readers(tfreach, corpus, inputs):
    company = corpus / "company"
    tfreach.ingest(company / inputs)
    assert failures(tfreach, company / "proposed" / "ssmrename.json.gz") == {
        ("prod/app", "data.aws_ssm_parameter.bastion_sg", "missing_object")}
    assert failures(tfreach, company / "proposed" / "rename.json.gz") == {
        (reader, "data.terraform_remote_state.network", "missing_output") for reader in ["prod/app", "prod/data"]}


@pytest.mark.parametrize("form", ["text", "json", "csv", "markdown", "html"])
def test_every_format_says_what_is_searched_by(tfreach, corpus, form):
    tfreach.ingest(corpus / "lookups" / "exports")
    run = tfreach.run("blast", "--plan", corpus / "lookups" / "pr" / "plan.json", "--format", form,
                      "--fail-on", "failure", code=1)
    said = (run.stdout + run.stderr).replace('\\"', '"')
    assert 'it searches by tags.Name = "main", and net:aws_vpc.main will no longer match' in said
    assert 'it searches by name = "/network/vpc_id", and net:aws_ssm_parameter.vpc_id will no longer match' in said


def test_a_tag_that_passes_to_another_object_changes_what_the_reader_finds(tfreach, corpus, tmp_path):
    tfreach.ingest(corpus / "lookups" / "exports")
    plan = json.loads((corpus / "lookups" / "pr" / "plan.json").read_text())
    plan["resource_changes"].append({
        "address": "aws_vpc.next", "mode": "managed", "type": "aws_vpc", "name": "next",
        "change": {"actions": ["create"], "before": None, "after": {"tags": {"Name": "main"}},
                   "after_unknown": {"id": True}}})
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    answer = tfreach.json("blast", "--plan", tmp_path / "plan.json")
    assert [row["address"] for row in answer["failures"]] == ["data.aws_ssm_parameter.vpc_id"]
    assert ("aws_security_group.by_tag", "replace") in {(row["address"], row["effect"]) for row in answer["effects"]}
