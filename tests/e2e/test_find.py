"""`tfreach find`, and the rules of `lint` that look across workspaces."""
import re
import sqlite3

import pytest
from raw_states import cloud_id, reader, resource, state

SUBNET = 'module.private.aws_subnet.this["eu-west-2a"]'
BASTION = "sg-dc8687a217602812b"
SSH = "aws_vpc_security_group_ingress_rule.ssh"
RULES = ["dangling-id", "duplicate-owner", "missing-output", "stale-workspace"]
OLD, NEW = cloud_id("sg", 1), cloud_id("sg", 2)


def places(rows):
    return [(row["workspace"], row["address"], row["attribute"]) for row in rows]


def findings(tfreach, *args):
    rules = [word for rule in RULES for word in ("--rule", rule)]
    return [(row["rule"], row["workspace"], row["address"]) for row in tfreach.json("lint", *rules, *args)["findings"]]


@pytest.fixture
def night(tfreach, write):
    """night(DAY, workspace=state, ...) ingests those states as of that day of January 2026."""

    def ingest(day, **workspaces):
        tree = write({f"{name}/terraform.tfstate": content for name, content in workspaces.items()})
        tfreach.ingest(*(tree / name for name in workspaces), "--at", f"2026-01-{day:02}")

    return ingest


@pytest.mark.parametrize("term, owners, holders", [
    ("subnet-12cdd279303b48bac", [("network", SUBNET, "id")], [
        ("app", 'module.service["api.v2"].aws_instance.this', "subnet_id"),
        ("network", 'module.private.aws_route_table_association.this["eu-west-2a"]', "subnet_id"),
        ("storage", "aws_db_subnet_group.orders", "subnet_ids[0]")]),
    ("arn:aws:iam::123456789012:policy/orders-consume", [("app", "module.worker.aws_iam_policy.consume", "id")],
     [("app", "module.worker.aws_iam_role_policy_attachment.consume", "policy_arn")]),
    ("bastion", [("network", "aws_security_group.bastion", "name")], [("app", SSH, "referenced_security_group_id")]),
    ("10.20.10.4", [("app", 'module.service["api.v2"].aws_instance.this', "private_ip")],
     [("app", "aws_ssm_parameter.upstreams", "insecure_value")]),
    ("orders.aaaaaaaaaa.eu-west-2.rds.amazonaws.com", [("storage", "aws_db_instance.orders", "address")],
     [("app", "aws_ssm_parameter.upstreams", "insecure_value")]),
    ("vol-43ea2a6912fb00a3c", [("app", 'module.service["api.v2"].aws_instance.this', "root_block_device[0].volume_id")],
     []),
    ("VpcId=vpc-89fd40964bee033bb", [("network", "aws_cloudwatch_log_group.flow", "tags.VpcId")], []),
    ("Id=vpc-89fd40964bee033bb", [], []),
    ("subnet-%", [], []),
])
def test_find_gives_owners_and_holders(tfreach, examples, term, owners, holders):
    tfreach.ingest(examples / "estate")
    found = tfreach.json("find", term)
    assert (places(found["owners"]), places(found["holders"]), found["former_owners"]) == (owners, holders, [])


def test_find_knows_other_spellings(tfreach, night):
    azure = "/subscriptions/0a1b/resourceGroups/Net/providers/Microsoft.Network/virtualNetworks/Main"
    night(1, net=state(resource("azurerm_virtual_network.main", id=azure),
                       resource("aws_eip.nat", id=cloud_id("eipalloc", 1), public_ip="203.0.113.7",
                                tags={"Name": "nat-a", "cost centre": "a=b"})),
          app=state(resource("x_rule.in", network_id=azure, cidr_blocks=["203.0.113.7/32"])))
    assert places(tfreach.json("find", azure.lower())["holders"]) == [("app", "x_rule.in", "network_id")]
    assert places(tfreach.json("find", "203.0.113.7")["holders"]) == [("app", "x_rule.in", "cidr_blocks[0]")]
    for term in ("203.0.113.7/32", "nat-a", "cost centre=a=b"):
        assert [row["address"] for row in tfreach.json("find", term)["owners"]] == ["aws_eip.nat"]


@pytest.mark.parametrize("question", [["find", "bastion"], ["link", "app"], ["status", "app"]])
def test_look_ups_read_no_large_table_whole(tfreach, examples, question):
    tfreach.ingest(examples / "estate")
    script = tfreach.run(*question, "--show-sql").stdout
    store = sqlite3.connect(tfreach.db)
    steps = [row[3] for sql in script.split(";\n")[:-1] for row in store.execute("EXPLAIN QUERY PLAN " + sql)]
    assert any(step.startswith("SEARCH") for step in steps)
    assert [step for step in steps if re.match(r"SCAN (\w+_history|address|past)|.*AUTOMATIC", step)] == []


@pytest.mark.parametrize("command", [
    ["blast"], ["why"], ["show"], ["dependents"], ["dependencies"], ["path", "aws_vpc.main"], ["graph"], ["waves"],
    ["cycles"], ["lint"], ["conditions"], ["moves"], ["history"], ["link"]], ids=lambda command: command[0])
def test_a_subject_with_several_owners_is_ambiguous(tfreach, night, command):
    night(1, data=state(resource("aws_db_subnet_group.main", id="orders", name="orders"),
                        resource("aws_db_instance.main", id="db-ABCDEFGHIJKLMNOPQRSTUVWXYZ", identifier="orders"),
                        resource("aws_vpc.main", id=cloud_id("vpc", 1), tags={"Name": "orders"})))
    owners = [f"\n  data:{row['address']}" for row in tfreach.json("find", "orders")["owners"]]
    for subject in ("orders", "data:orders"):
        assert f"is ambiguous. Give one of these 3:{''.join(owners)}\n" in tfreach.run(*command, subject, code=1).stderr


def test_the_workspace_settles_a_subject_and_a_borrowed_id_is_no_rival(tfreach, night):
    bucket = {"id": "acme-logs", "bucket": "acme-logs"}
    night(1, one=state(resource("aws_s3_bucket.logs", **bucket), resource("aws_s3_bucket_policy.logs", **bucket)),
          two=state(resource("aws_iam_role.logs", id="AROA1", name="acme-logs")))
    assert "is ambiguous" in tfreach.run("show", "acme-logs", code=1).stderr
    assert tfreach.run("show", "one:acme-logs").stdout.startswith("one:aws_s3_bucket.logs")


def test_find_says_what_it_could_not_search(tfreach, examples, write):
    tfreach.ingest(examples / "estate", write({"main.tf": 'resource "x_thing" "a" {}'}))
    assert "1 workspace without a plan or state" in tfreach.run("find", BASTION).stderr
    nothing = tfreach.run("find", NEW)
    assert nothing.stdout == f"Cannot tell who manages or holds {NEW}: 1 gap could hide it.\n"
    assert "tree: No plan or state" in nothing.stderr


def test_the_dead_security_group_shows_on_the_next_night(tfreach, examples):
    tfreach.ingest(examples / "estate", "--at", "2026-01-01")
    assert findings(tfreach) == []
    assert "no earlier capture" in tfreach.run("lint").stderr
    tfreach.ingest(examples / "estate-next-night", "--at", "2026-01-02")
    assert "no earlier capture" not in tfreach.run("lint").stderr
    found = tfreach.json("find", BASTION, "--detailed-exitcode", code=2)
    assert found["owners"] == []
    assert [(row["address"], row["pasted"]) for row in found["holders"]] == [(SSH, True)]
    assert found["former_owners"] == [{
        "workspace": "network", "address": "aws_security_group.bastion", "attribute": "id", "value": BASTION,
        "last_seen_at": "2026-01-01T00:00:00Z", "gone_at": "2026-01-02T00:00:00Z",
        "replaced_by": "sg-96753fdc67daf9b9e", "owner": None, "term": BASTION}]
    # The old subnet is held too, but by references, which the pending plans follow.
    assert findings(tfreach) == [("dangling-id", "app", SSH)]
    message = tfreach.json("lint", "--rule", "dangling-id")["findings"][0]["message"]
    assert BASTION in message and "sg-96753fdc67daf9b9e" in message
    assert findings(tfreach, "--at", "2026-01-01") == []
    assert tfreach.json("find", BASTION, "--at", "2026-01-01")["former_owners"] == []


def test_an_id_that_moves_or_changes_hands_is_not_gone(tfreach, night):
    holder = state(resource("aws_instance.web", id=cloud_id("i", 1), security_group_id=OLD))
    night(1, net=state(resource("aws_security_group.a", id=OLD)), app=holder)
    night(2, net=state(resource("aws_security_group.b", id=OLD)), app=holder)
    assert tfreach.json("find", OLD)["former_owners"] == []
    night(3, net=state(resource("aws_vpc.main", id=cloud_id("vpc", 1))), app=holder)
    [former] = tfreach.json("find", OLD)["former_owners"]
    assert (former["address"], former["replaced_by"]) == ("aws_security_group.b", None)
    assert findings(tfreach) == [("dangling-id", "app", "aws_instance.web")]
    night(4, shared=state(resource("aws_security_group.c", id=OLD)))
    assert findings(tfreach) == []


def test_a_stale_copy_of_remote_state_is_not_dangling(tfreach, night):
    rule = resource("aws_instance.web", id=cloud_id("i", 1), security_group_id=OLD)
    app = state(reader("s3", {"bucket": "b", "key": "k"}, {"group_id": OLD}), rule)
    night(1, net=state(resource("aws_security_group.a", id=OLD), group_id=OLD), app=app)
    night(2, net=state(resource("aws_security_group.a", id=NEW), group_id=NEW))
    assert findings(tfreach) == []


def test_a_state_that_lags_behind_its_references_is_not_dangling(tfreach, night, write):
    write({"app/main.tf": '''
        data "terraform_remote_state" "up" {}
        resource "aws_instance" "web" { security_group_id = data.terraform_remote_state.up.outputs.group_id }'''})
    for day, group in enumerate((OLD, NEW), 1):
        night(day, net=state(resource("aws_security_group.a", id=group), group_id=group),
              app=state(reader("s3", {"bucket": "b", "key": "k"}, {"group_id": group}),
                        resource("aws_instance.web", id=cloud_id("i", 1), security_group_id=OLD)))
    assert places(tfreach.json("find", OLD)["holders"]) == [("app", "aws_instance.web", "security_group_id")]
    assert findings(tfreach) == []


def test_ignore_changes_leaves_an_id_dangling(tfreach, applied):
    workspace = applied({"main.tf": '''
        resource "terraform_data" "a" {}
        resource "terraform_data" "follows" { input = terraform_data.a.id }
        resource "terraform_data" "ignores" {
          input = terraform_data.a.id
          lifecycle { ignore_changes = [input] }
        }'''})
    tfreach.ingest(workspace.export(), "--at", "2026-01-01")
    workspace.terraform("apply", "-auto-approve", "-replace=terraform_data.a", "-target=terraform_data.a")
    tfreach.ingest(workspace.export(), "--at", "2026-01-02")
    assert findings(tfreach) == [("dangling-id", "workspace", "terraform_data.ignores")]


def test_an_object_that_two_workspaces_manage(tfreach, night):
    def role(account):
        return resource("aws_iam_role.ci", id="ci", name="ci", arn=f"arn:aws:iam::{account:012}:role/ci")

    bucket = {"id": "acme-logs", "bucket": "acme-logs"}
    night(1, one=state(resource("aws_security_group.a", id=OLD), role(1),
                       resource("aws_s3_bucket.logs", arn="arn:aws:s3:::acme-logs", **bucket)),
          two=state(resource("aws_default_security_group.b", id=OLD), role(2),
                    resource("aws_s3_bucket_policy.logs", **bucket)),
          three=state(resource("data.aws_security_group.c", id=OLD)))
    assert findings(tfreach) == [("duplicate-owner", "one", "aws_security_group.a")]
    assert tfreach.json("lint")["findings"][0]["owners"] == ["one:aws_security_group.a",
                                                             "two:aws_default_security_group.b"]
    [finding] = tfreach.json("lint", "two")["findings"]
    assert finding["owners"] == ["two:aws_default_security_group.b", "one:aws_security_group.a"]


def test_an_output_that_is_read_and_no_longer_exists(tfreach, applied, tmp_path):
    kept = 'output "kept" { value = "a" }\n'
    net = applied({"main.tf": kept + 'output "gone" { value = "b" }\noutput "spare" { value = "c" }'}, "run/net")
    app = applied({"main.tf": '''
        data "terraform_remote_state" "up" {
          backend  = "local"
          config   = { path = "../net/terraform.tfstate" }
          defaults = { spare = "d" }
        }
        resource "terraform_data" "a" {
          input = [data.terraform_remote_state.up.outputs.kept, data.terraform_remote_state.up.outputs.spare]
        }
        locals { net = data.terraform_remote_state.up.outputs }
        resource "terraform_data" "b" { input = local.net.gone }'''}, "run/app")
    lenient = applied({"main.tf": '''
        data "terraform_remote_state" "up" {
          backend = "local"
          config  = { path = "../net/terraform.tfstate" }
        }
        output "x" { value = try(data.terraform_remote_state.up.outputs.never, null) }'''}, "run/lenient")
    for workspace in (net, app, lenient):
        workspace.export()
    tfreach.ingest(tmp_path / "run", "--at", "2026-01-01")
    assert findings(tfreach) == []
    (net.dir / "main.tf").write_text(kept)
    # When the producer plans to drop it, when it has, and when the reader's plan fails for it.
    for hour, workspace in enumerate((net, net, app), 1):
        if hour == 2:
            net.terraform("apply", "-auto-approve")
        workspace.export()
        tfreach.ingest(tmp_path / "run", "--at", f"2026-01-01T0{hour}:00:00Z")
        assert findings(tfreach) == [("missing-output", "app", "data.terraform_remote_state.up")]
        assert "outputs.gone, which net" in tfreach.run("lint", "--rule", "missing-output").stdout


def test_a_workspace_that_falls_behind_is_stale(tfreach, night):
    night(1, one=state(size="a"), two=state(size="a"))
    night(2, one=state(size="a"))
    assert findings(tfreach) == []
    night(3, one=state(size="a"))
    assert findings(tfreach) == [("stale-workspace", "two", "")]
    assert findings(tfreach, "one") == []
    assert len(findings(tfreach, "--stale-before", "2026-01-04")) == 2
