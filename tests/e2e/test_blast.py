"""What `blast` says of the example estate, and how."""
import csv
import io
import json
import re
import subprocess

import pytest
from answers import columns

SUBNET = 'network:module.private.aws_subnet.this["eu-west-2a"]'
SERVER = 'module.service["api.v2"].aws_instance.this'
ATTACHMENT = 'module.service["api.v2"].aws_lb_target_group_attachment.this'


def test_each_effect_has_the_chain_that_leads_to_it(estate):
    answer = estate.json("blast", "subnet-12cdd279303b48bac")
    subnet = SUBNET.split(":")[1]
    assert columns(answer["effects"], "workspace", "address", "effect", "certainty", "via", "argument", "through") == [
        ("network", 'module.private.aws_route_table_association.this["eu-west-2a"]', "replace", "certain", subnet,
         "subnet_id", None),
        ("app", SERVER, "replace", "certain", subnet, "subnet_id", "output.private_subnet_ids"),
        ("app", "aws_ssm_parameter.upstreams", "update", "certain", SERVER, "insecure_value", None),
        ("app", ATTACHMENT, "replace", "certain", SERVER, "target_id", None),
        ("storage", "aws_db_subnet_group.orders", "update", "certain", subnet, "subnet_ids[0]",
         "output.private_subnet_ids")]
    assert columns(answer["conditions"], "workspace", "address") == [("app", "check.spread")]
    assert (answer["failures"], answer["coverage"]["limits"]) == ([], [])


def test_a_workspace_is_applied_after_all_that_it_reads(estate):
    assert estate.json("blast", "network:aws_vpc.main")["apply_order"] == ["network", "storage", "app"]


def test_what_is_only_ordered_after_is_counted_and_listed_apart(estate):
    answer = estate.json("blast", "network:aws_eip.nat[0]", "--all")
    assert "aws_nat_gateway.this[1]" in [row["address"] for row in answer["unaffected"]]
    assert "aws_nat_gateway.this[1]" not in [row["address"] for row in answer["effects"]]
    assert estate.json("blast", "network:aws_eip.nat[0]")["unaffected_count"] == len(answer["unaffected"])


def test_the_loss_of_a_database_is_marked_and_its_endpoint_may_come_back(estate):
    effects = {row["address"]: row for row in estate.json("blast", "storage:aws_kms_key.data")["effects"]}
    assert [address for address, row in effects.items() if row["stateful"]] == ["aws_db_instance.orders"]
    assert effects["aws_ssm_parameter.upstreams"]["certainty"] == "possible"
    assert re.search(r"aws_db_instance.orders .*LOSES DATA", estate.run("blast", "storage:aws_kms_key.data").stdout)


def test_plans_that_would_fail(tfreach, corpus):
    tfreach.ingest(corpus / "language" / "limits")
    reasons = {"Instance cannot be destroyed": "prevent_destroy", "Invalid count argument": "unknown_count",
               "Invalid for_each argument": "unknown_for_each"}
    seen = set()
    for case in map(json.loads, (corpus / "language" / "limits" / "replacements.jsonl").read_text().splitlines()):
        found = {failure["reason"] for failure in tfreach.json("blast", case["replace"])["failures"]}
        assert found == {reasons[error] for error in case["errors"]}
        seen |= found
    assert seen == set(reasons.values())


def test_one_argument_updates_or_replaces(estate):
    tagged = estate.json("blast", SUBNET, "--attribute", "tags.Name")
    assert (columns(tagged["subjects"], "effect"), tagged["effects"]) == ([("update",)], [])
    assert "An update can change attributes" in tagged["coverage"]["limits"][0]
    moved = estate.json("blast", SUBNET, "--attribute", "cidr_block")
    assert moved["effects"] == estate.json("blast", SUBNET)["effects"]


@pytest.mark.parametrize("words, error", [
    ([SUBNET, "--attribute", "cidr_blok"], "cidr_blok is no known argument of aws_subnet. Nearest: cidr_block"),
    ([SUBNET, "--attribute", "arn"], "arn is set by the provider"),
    ([SUBNET, "--fail-on", "replace,explode"], 'and not "explode"'),
    (["app:module.service.var.release"], "is not a resource, a data source, a module or a root output"),
    (["app:data.aws_kms_alias.data", "--action", "destroy"], "a data source cannot be destroyed"),
    ([], "name what is replaced")])
def test_what_cannot_be_asked(estate, words, error):
    assert error in estate.run("blast", *words, code=1).stderr


def test_source_alone_is_not_an_empty_answer(tfreach, write):
    tfreach.ingest(write({"main.tf": 'resource "t" "a" {}\nresource "t" "b" { x = t.a.id }\n'}))
    assert "no plan or state of its workspace was ingested" in tfreach.run("blast", "t.a", code=1).stderr


def test_without_source_the_answer_says_what_it_cannot_see(tfreach, examples):
    tfreach.ingest(examples / "estate" / "network" / "plan.json", "--workspace", "network")
    answer = tfreach.json("blast", "aws_vpc.main")
    assert {row["certainty"] for row in answer["effects"]} == {"possible"}
    assert any("replace_triggered_by" in limit for limit in answer["coverage"]["limits"])


def test_a_state_alone_gives_possible_effects(tfreach, corpus):
    tfreach.ingest(corpus / "estate-other-forms")
    effects = columns(tfreach.json("blast", SUBNET)["effects"], "address", "effect", "certainty")
    assert {(SERVER, "replace", "possible"), (ATTACHMENT, "replace", "possible"),
            ("aws_ssm_parameter.upstreams", "update", "possible")} <= set(effects)


def test_an_output_as_the_subject(estate):
    effects = estate.json("blast", "storage:output.db_security_group_id")["effects"]
    assert columns(effects, "address", "effect", "certainty") == [
        (f'aws_vpc_security_group_ingress_rule.db["{key}"]', "replace", "certain") for key in ("api.v2", "web")]


def test_destroying_leaves_other_workspaces_with_nothing_to_read(estate):
    answer = estate.json("blast", "storage:aws_security_group.db", "--action", "destroy")
    effects = columns(answer["effects"], "workspace", "address", "effect", "stateful")
    assert ("storage", "aws_db_instance.orders", "delete", True) in effects
    assert {row["effect"] for row in answer["effects"] if row["workspace"] == "app"} == {"dangling"}
    assert columns(answer["failures"], "address", "reason") == [
        ("data.terraform_remote_state.storage", "missing_output")]


@pytest.mark.parametrize("name, subject", [("subnet", SUBNET), ("vpc", "network:aws_vpc.main")])
def test_a_proposed_plan_has_the_effects_of_its_replacement_and_is_not_stored(estate, examples, name, subject):
    def elsewhere(answer):
        return {row for row in columns(answer["effects"], "workspace", "address", "effect", "certainty")
                if row[0] != "network"}

    before = estate.db.read_bytes()
    proposed = estate.json("blast", "--plan", examples / "proposed" / f"network-replace-{name}.json")
    assert elsewhere(proposed) == elsewhere(estate.json("blast", subject)) != set()
    assert subject.split(":")[1] in [row["address"] for row in proposed["subjects"]]
    assert estate.db.read_bytes() == before


def test_a_plan_of_no_known_workspace_is_refused(estate, corpus):
    plan = corpus / "language" / "triggers" / "plan.json"
    assert "Name it with --workspace" in estate.run("blast", "--plan", plan, code=1).stderr


@pytest.mark.parametrize("flags, code", [
    (["--fail-on", "replace,dangling"], 1), (["--fail-on", "dangling"], 0), (["--fail-on", "stateful,failure"], 0),
    (["--fail-on", "update", "--detailed-exitcode"], 2), (["--fail-on", "dangling", "--detailed-exitcode"], 0),
    (["--detailed-exitcode"], 2), ([], 0)])
def test_fail_on_gates_a_pull_request(estate, examples, flags, code):
    plan = examples / "proposed" / "network-replace-subnet.json"
    done = estate.run("blast", "--plan", plan, "--format", "markdown", *flags, code=code)
    assert f"| `-/+` replace | `{SERVER}` | certain |" in done.stdout


def test_the_printed_sql_runs_in_a_stock_shell(estate):
    script = estate.run("blast", SUBNET, "--show-sql").stdout
    done = subprocess.run(["sqlite3", "-bail", estate.db], input=script, capture_output=True, text=True, check=True)
    assert f"app|{ATTACHMENT}|target_id|replace|1|" in done.stdout


def test_csv_has_the_effects(estate):
    rows = list(csv.DictReader(io.StringIO(estate.run("blast", SUBNET, "--format", "csv").stdout)))
    assert columns(rows, "address", "effect") == columns(estate.json("blast", SUBNET)["effects"], "address", "effect")


def test_an_earlier_night(estate, examples):
    first = estate.json("blast", "network:aws_security_group.bastion")["effects"]
    night = estate.sql("SELECT max(captured_at) AS time FROM workspaces")[0]["time"]
    estate.ingest(examples / "estate-next-night")
    assert columns(first, "address", "effect") == [("aws_vpc_security_group_ingress_rule.ssh", "dangling")]
    assert estate.json("blast", "network:aws_security_group.bastion")["effects"] == []
    assert estate.json("blast", "network:aws_security_group.bastion", "--at", night)["effects"] == first


def test_the_flows_view_crosses_workspaces(estate):
    flows = estate.sql("SELECT producer_workspace, producer, attribute, evidence FROM flows "
                       "WHERE workspace = 'app' AND consumer IN (:server, 'data.aws_kms_alias.data') "
                       "AND argument IN ('subnet_id', 'target_key_arn') ORDER BY 1", "--param", f"server={SERVER}")
    assert [tuple(row.values()) for row in flows] == [
        ("app", "data.terraform_remote_state.network", "outputs.private_subnet_ids.eu-west-2a", "evaluated"),
        ("storage", "aws_kms_key.data", "arn", "identifier")]
