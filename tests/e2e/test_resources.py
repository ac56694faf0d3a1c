"""The `resources` view, and what an ingest keeps for it."""
import gzip
import json
import re
from pathlib import Path

from raw_states import cloud_id, resource, state

GROUP = cloud_id("sg", 1)
RULE = resource("aws_security_group_rule.a", id="sgrule-1", cidr_blocks=["0.0.0.0/0"], from_port=22, self=False,
                security_group_id=GROUP)


def tree_of(write, *resources, **files):
    return write({"terraform.tfstate": json.dumps(state(*resources)), **files})


def aliased(item, alias):
    return {**item, "provider": f'{item["provider"]}.{alias}'}


def test_settings_are_in_the_view_with_their_identifiers_and_in_show(tfreach, write):
    tfreach.ingest(tree_of(write, RULE))
    [row] = tfreach.sql("SELECT settings, kept FROM resources JOIN workspaces USING (workspace)")
    assert row["kept"] == "settings"
    assert json.loads(row["settings"]) == {"cidr_blocks": ["0.0.0.0/0"], "from_port": 22, "self": False,
                                           "security_group_id": GROUP}
    shown = tfreach.json("show", "aws_security_group_rule.a")["settings"]
    assert {one["path"]: one["value"] for one in shown} == {"cidr_blocks[0]": "0.0.0.0/0", "from_port": "22",
                                                            "self": "false"}


def test_settings_can_be_declined_and_a_forgotten_flag_is_noticed(tfreach, write):
    tree = tree_of(write, RULE)
    tfreach.ingest(tree, "--no-settings")
    assert tfreach.sql("SELECT settings, kept FROM resources JOIN workspaces USING (workspace)") == [
        {"settings": None, "kept": "identifiers"}]
    assert b"0.0.0.0/0" not in tfreach.db.read_bytes()
    assert "which had --no-settings" in tfreach.ingest(tree).stderr
    assert "--no-settings" not in tfreach.ingest(tree).stderr
    assert "cannot go with" in tfreach.run("ingest", tree, "--values", "--no-settings", code=1).stderr


def test_only_the_first_ingest_into_a_store_of_1_0_0_says_that_more_is_kept(tfreach, examples):
    tfreach.db.write_bytes(gzip.decompress((Path(__file__).parents[1] / "stores/1.0.0.db.gz").read_bytes()))
    assert tfreach.sql("SELECT count(*) > 0 AS any, count(settings) AS kept FROM resources") == [{"any": 1, "kept": 0}]
    first, second = (tfreach.ingest(examples / "estate-next-night").stderr for _ in range(2))
    assert len(re.findall("more is now kept than release 1.0.0 kept.*--no-settings", first)) == 1
    assert "--no-settings" not in second


def test_an_object_that_names_no_account_has_that_of_its_provider_configuration(tfreach, write):
    source = '''
        locals { account = "333333333333" }
        provider "aws" {
          alias  = "written"
          region = "us-east-2"
          assume_role { role_arn = "arn:aws:iam::${local.account}:role/a" }
        }
        resource "aws_route" "written" { provider = aws.written }'''
    tfreach.ingest(tree_of(write, resource("aws_sqs_queue.a", arn="arn:aws:sqs:eu-west-1:111111111111:a"),
                           resource("aws_route.a", id="a"), resource("aws_iam_role_policy.a", id="a:a"),
                           aliased(resource("aws_route.alone", id="b"), "other"),
                           aliased(resource("aws_route.written", id="c"), "written"), **{"main.tf": source}))
    assert {row["address"]: (row["account"], row["region"]) for row in tfreach.sql("SELECT * FROM resources")} == {
        "aws_sqs_queue.a": ("111111111111", "eu-west-1"), "aws_route.a": ("111111111111", "eu-west-1"),
        "aws_iam_role_policy.a": ("111111111111", None), "aws_route.alone": (None, None),
        "aws_route.written": ("333333333333", "us-east-2")}


def test_tags_all_is_whole_and_a_tag_is_found_once(tfreach, write):
    tags = {"Owner": "payments", "Group": GROUP}
    tfreach.ingest(tree_of(write, resource("aws_instance.a", id=cloud_id("i", 2), tags=tags,
                                           tags_all={**tags, "Env": "prod"},
                                           root_block_device=[{"tags": {"Owner": "disks"}}])))
    assert len(tfreach.sql("SELECT * FROM attributes WHERE path GLOB 'tags_all.*'")) == 3
    assert [row["attribute"] for row in tfreach.json("find", GROUP)["holders"]] == ["tags.Group"]
    assert tfreach.sql("SELECT owner, tags ->> 'Env' AS env FROM resources") == [{"owner": "payments", "env": "prod"}]


def test_what_is_not_known_is_null(tfreach, write):
    tfreach.ingest(tree_of(write, resource("aws_db_instance.a", id="a"), resource("aws_vpc.a", id="b"),
                           resource("x_store.a", id="c")))
    rows = tfreach.sql("SELECT stateful, prevent_destroy, action FROM resources JOIN nodes USING (workspace, address) "
                       "ORDER BY address")
    assert [tuple(row.values()) for row in rows] == [(1, None, None), (0, None, None), (None, None, None)]


def test_a_change_is_pending_since_the_start_of_its_unbroken_run(tfreach, write):
    def night(day, *actions):
        change = {"actions": actions, "before": {"id": "a", "size": 1}, "after": {"id": "a", "size": 1}}
        entry = {"address": "x_app.a", "mode": "managed", "type": "x_app", "name": "a", "change": change}
        plan = {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
                "resource_changes": [entry]}
        tfreach.ingest(write({"plan.json": json.dumps(plan)}), "--workspace", "a", "--at", f"2020-03-0{day}T00:00:00Z")
        return tfreach.sql("SELECT pending_since FROM resources")[0]["pending_since"]

    first, third = "2020-03-01T00:00:00Z", "2020-03-03T00:00:00Z"
    assert [night(1, "update"), night(2, "no-op"), night(3, "update"), night(4, "delete", "create")] == [
        first, None, third, third]
    assert tfreach.sql("SELECT pending_since FROM resources", "--at", first) == [{"pending_since": first}]


def test_googles_default_labels_are_tags_and_are_found_once(tfreach, write):
    merged = {"tier": "gold", "owner": "payments"}
    tfreach.ingest(tree_of(write, resource("google_storage_bucket.a", labels={"tier": "gold"}, terraform_labels=merged,
                                           effective_labels=merged)))
    [row] = tfreach.sql("SELECT owner, tags FROM resources")
    assert (row["owner"], json.loads(row["tags"])) == ("payments", merged)
    for term, path in ("tier=gold", "labels.tier"), ("owner=payments", "terraform_labels.owner"):
        assert [owner["attribute"] for owner in tfreach.json("find", term)["owners"]] == [path]
    assert [holder["attribute"] for holder in tfreach.json("find", "gold")["holders"]] == ["labels.tier"]
