"""`why`, on real plans."""
import json

import pytest

from made_up import change, plan, raw_state

SERVER = 'module.service["api.v2"].aws_instance.this'
SUBNET = 'module.private.aws_subnet.this["eu-west-2a"]'


@pytest.mark.parametrize("files", [["json", "tfplan"], ["json"]])
def test_every_change_leads_to_the_requested_replacement(tfreach, examples, files):
    exports = [examples / "proposed" / f"app-replace-release.{ending}" for ending in files]
    exports += [] if "tfplan" in files else [examples / "estate" / "app" / "graph.dot"]
    tfreach.ingest(*exports, "--workspace", "app")
    changed = [row["address"] for row in tfreach.sql("SELECT address FROM instances WHERE action <> 'no-op'")]
    assert len(changed) == 10
    for address in changed:
        chain = tfreach.json("why", address)["chain"]
        assert (chain[0]["address"], chain[-1]["address"]) == (address, "terraform_data.release")
        assert "-replace" in chain[-1]["cause"]
    grouped = tfreach.json("why")
    assert [row["address"] for row in grouped["root_causes"]] == ["terraform_data.release"]
    assert sorted(row["address"] for row in grouped["changes"]) == sorted(changed)


def test_each_kind_of_cause_is_named(tfreach, examples):
    tfreach.ingest(*(examples / "proposed").glob("app-replace-release.*"), "--workspace", "app")
    causes = {row["address"]: row["cause"] for row in tfreach.json("why")["changes"]}
    assert causes[SERVER] == 'replace_triggered_by fired on module.service["api.v2"].terraform_data.rollout'
    assert causes['module.service["api.v2"].aws_lb_target_group_attachment.this'] == (
        f"target_id forces replacement, and comes from {SERVER}.id")
    assert causes["module.worker.data.aws_iam_policy_document.assume"] == (
        "its read waits for terraform_data.release, because of depends_on of module.worker")


@pytest.mark.parametrize("nights, certainty", [
    (["estate", "estate-next-night"], "certain"), (["estate-next-night"], "possible")])
def test_the_cause_may_have_been_applied_in_another_workspace(tfreach, examples, nights, certainty):
    for night in nights:
        tfreach.ingest(examples / night)
    for subject in (f"app:{SERVER}", "storage:aws_db_subnet_group.orders"):
        chain = tfreach.json("why", subject)["chain"]
        assert [(row["workspace"], row["address"], row["applied"], row["certainty"]) for row in chain] == [
            (*subject.split(":"), False, certainty), ("network", SUBNET, True, certainty)]


def test_a_crossed_move_is_the_root_of_its_collateral(tfreach, corpus):
    tfreach.ingest(corpus / "moves" / "crossed")
    roots = tfreach.json("why")["root_causes"]
    assert [row["address"].split("[")[0] for row in roots] == ["aws_subnet.public"] * 2
    assert all("it is moved from" in row["cause"] for row in roots)


def test_a_crossed_move_that_plans_clean_is_named_by_its_readers(tfreach, corpus):
    tfreach.ingest(corpus / "moves" / "crossed-twins")
    causes = [row["cause"] for row in tfreach.json("why")["root_causes"]]
    assert len(causes) == 2 and all("allocation_id reads aws_eip.nat[" in cause for cause in causes)


def test_changes_that_nothing_leads_to(tfreach, write):
    forced = change("forced", ["delete", "create"], {"id": "1", "size": 1}, {"size": 2},
                    action_reason="replace_because_cannot_update")
    forced["change"]["replace_paths"] = [["size"]]
    tfreach.ingest(write({"plan.json": plan(
        forced, change("new", ["create"]), change("edited", ["update"], {"id": "2", "x": 1}, {"id": "2", "x": 2}),
        change("gone", ["delete"], action_reason="delete_because_no_resource_config"), "quiet",
        change("let_go", ["forget"], action_reason="delete_because_no_resource_config"))}))
    assert {row["address"]: row["cause"] for row in tfreach.json("why")["root_causes"]} == {
        "t.forced": "the configuration and the state differ in size, which forces replacement",
        "t.new": "it is in the configuration and not in the state",
        "t.edited": "the configuration and the state differ in x",
        "t.let_go": "a removed block takes it out of the state",
        "t.gone": "its block is no longer in the configuration"}
    assert "has no change for tree:t.quiet" in tfreach.run("why", "t.quiet").stdout


def test_without_a_plan_it_cannot_tell(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": raw_state("a")}))
    assert tfreach.run("why", "t.a").stdout == "Cannot tell: no plan of tree was ingested.\n"
    assert tfreach.run("why").stdout == "Cannot tell: no plan was ingested.\n"


def test_a_partial_plan_cannot_tell_that_nothing_changes(tfreach, write):
    tfreach.ingest(write({"plan.json": plan("quiet", errored=True)}))
    assert tfreach.run("why", "t.quiet").stdout.startswith("Cannot tell: the ingested plan is partial")


def test_moves_alone_are_mentioned(tfreach, write):
    tfreach.ingest(write({"plan.json": plan(change("new", previous_address="t.old"))}))
    assert "no change for tree, apart from 1 object only moved" in tfreach.run("why", "tree").stdout


def test_an_output_is_refused_and_not_called_unchanged(tfreach, examples):
    tfreach.ingest(examples / "estate" / "network")
    assert "is not a resource" in tfreach.run("why", "output.vpc_id", code=1).stderr


def test_a_deposed_object_is_not_the_current_one(tfreach, write):
    deposed = change("a", ["delete"], {"id": "i-0123456789abcdef0"}, deposed="00000001")
    tfreach.ingest(write({"plan.json": plan("a", deposed)}))
    for subject in "t.a", "i-0123456789abcdef0":
        assert [(row["action"], row["deposed"]) for row in tfreach.json("why", subject)["chain"]] == [
            ("delete", "00000001")]
    assert "deposed object of tree:t.a" in tfreach.run("blast", "i-0123456789abcdef0", code=1).stderr


def test_changes_follow_a_block_that_gains_and_loses_instances(tfreach, applied):
    workspace = applied({"main.tf": """
        variable "keys" { default = ["x", "z"] }
        locals { ids = [for one in terraform_data.a : one.id] }
        resource "terraform_data" "a" { for_each = toset(var.keys) }
        resource "terraform_data" "each" { for_each = terraform_data.a }
        resource "terraform_data" "all" { triggers_replace = local.ids }
        resource "terraform_data" "apart" {
          input            = var.keys
          triggers_replace = terraform_data.a["x"].id
        }"""})

    def roots(*keys):
        (workspace.dir / "terraform.tfvars").write_text(f"keys = {json.dumps(keys)}")
        tfreach.ingest(workspace.export())
        return {row["address"].removeprefix("terraform_data."): row["root"].removeprefix("terraform_data.")
                for row in tfreach.json("why")["changes"] if row["via"]}

    assert roots("x") == {"all": 'a["z"]', 'each["z"]': 'a["z"]'}
    assert roots("x", "y") == {"all": 'a["y"]', 'each["y"]': 'a["y"]', 'each["z"]': 'a["z"]'}
