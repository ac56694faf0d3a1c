"""Links between workspaces: how they are found, what is not one, and `tfreach link`."""
import itertools
import json
import shutil
import sqlite3
import subprocess
import zipfile

import pytest
from raw_states import cloud_id, reader, resource, state

NETWORK, STORAGE = "data.terraform_remote_state.network", "data.terraform_remote_state.storage"
UP = "data.terraform_remote_state.up"
ESTATE = {
    ("app", "aws_vpc_security_group_ingress_rule.ssh", "referenced_security_group_id", "network",
     "aws_security_group.bastion", "pasted"),
    ("app", "data.aws_kms_alias.data", "target_key_arn", "storage", "aws_kms_key.data", "lookup"),
    *((workspace, address, f"outputs.{name}", producer, f"output.{name}", "remote_state")
      for workspace, address, producer, names in [
          ("app", NETWORK, "network", ["vpc_id", "private_subnet_ids"]),
          ("app", STORAGE, "storage", ["db_endpoint", "db_security_group_id"]),
          ("storage", NETWORK, "network", ["vpc_id", "private_subnet_ids"])]
      for name in names),
}
VPC, OTHER_VPC, SUBNET = cloud_id("vpc", 1), cloud_id("vpc", 2), cloud_id("subnet", 3)
S3 = {"bucket": "states", "key": "net.tfstate"}


def links(tfreach, *args):
    columns = ("workspace", "consumer", "argument", "producer_workspace", "producer", "kind")
    return {tuple(link[column] for column in columns) for link in tfreach.json("link", *args)["links"]}


def pairs(tfreach, *args):
    return {(link["workspace"], link["producer_workspace"], link["evidence"])
            for link in tfreach.json("link", *args)["links"]}


def unresolved(tfreach, *args):
    return [(row["workspace"], row["reason"], row["candidates"]) for row in tfreach.json("link", *args)["unresolved"]]


def states(write, root="tree", **workspaces):
    return write({f"{name}/terraform.tfstate": content for name, content in workspaces.items()}, root)


def network(vpc=VPC, **outputs):
    return state(resource("aws_vpc.main", id=vpc), vpc_id=vpc, **outputs)


def terraform_block(backend, settings):
    """The same settings as a configuration has them."""
    lines = [f"workspaces {{ {next(iter(value))} = {json.dumps(next(iter(value.values())))} }}"
             if name == "workspaces" else f"{name} = {json.dumps(value)}" for name, value in settings.items()]
    header = "cloud" if backend == "cloud" else f'backend "{backend}"'
    return "terraform {\n" + header + " {\n" + "\n".join(lines) + '\n}\n}\noutput "size" { value = "small" }\n'


@pytest.mark.parametrize("folder, names", [
    ("estate", None), ("estate", ["plan.json", "graph.dot"]), ("estate", ["plan.json"]), ("estate", ["tfplan"]),
    ("estate-next-night", None), ("estate-other-forms", ["state.json"]), ("estate-other-forms", ["terraform.tfstate"]),
])
def test_the_estate_has_the_same_links_from_any_input(tfreach, examples, corpus, write, folder, names):
    tree = (corpus if folder == "estate-other-forms" else examples) / folder
    if names:
        tree = write({f"{workspace}/{name}": (tree / workspace / name).read_bytes()
                      for workspace in ("app", "network", "storage") for name in names})
    tfreach.ingest(tree)
    # On the second night the pasted id is nobody's.
    assert links(tfreach) == {link for link in ESTATE if link[-1] != "pasted" or folder != "estate-next-night"}
    assert unresolved(tfreach) == []


@pytest.mark.parametrize("order", itertools.permutations(["app", "network", "storage"]))
def test_the_order_of_ingestion_does_not_matter(tfreach, examples, order):
    for name in order:
        tfreach.ingest(examples / "estate" / name)
    assert links(tfreach) == ESTATE


def test_links_are_as_they_were_at_a_time(tfreach, examples):
    tfreach.ingest(examples / "estate" / "storage", "--at", "2026-01-01")
    tfreach.ingest(examples / "estate", "--at", "2026-01-03")
    tfreach.ingest(examples / "estate-next-night", "--at", "2026-01-05")
    assert links(tfreach, "--at", "2026-01-02") == set()
    assert unresolved(tfreach, "--at", "2026-01-02") == [("storage", "unresolved", [])]
    assert links(tfreach, "--at", "2026-01-04") == ESTATE
    assert len(links(tfreach)) == len(ESTATE) - 1


@pytest.mark.parametrize("source", [True, False])
def test_a_fleet_has_links_within_each_team_only(tfreach, shared, tmp_path, source):
    subprocess.run([shared / "tools" / "make-fleet", "4", tmp_path / "fleet"], check=True)
    for path in [] if source else list(tmp_path.glob("fleet/**/*.tf")):
        path.unlink()
    tfreach.ingest(tmp_path / "fleet")
    assert links(tfreach) == {(f"team-{n}/{a}", b, c, f"team-{n}/{d}", e, f)
                              for n in range(4) for a, b, c, d, e, f in ESTATE}
    assert unresolved(tfreach) == []
    assert tfreach.json("lint", "--rule", "duplicate-owner", "--rule", "dangling-id")["findings"] == []


AZURE = {"storage_account_name": "acme", "container_name": "states", "key": "net.tfstate"}
PREFIXED = {**S3, "prefix": "net"}
BY_NAME = {"organization": "acme", "workspaces": {"name": "net-blue"}}
BY_PREFIX = {"organization": "acme", "workspaces": {"prefix": "net-"}}


# The producer is `net/blue`. Its decoy differs in one setting, and neither has an identifier to match on.
@pytest.mark.parametrize("backend, settings, decoy, read", [
    ("s3", S3, {"bucket": "other"}, {}),
    ("s3", S3, {"key": "other.tfstate"}, {"workspace": "blue"}),
    ("s3", S3, {"key": "other.tfstate"}, {"config": {**S3, "key": "env:/blue/net.tfstate"}}),
    ("s3", {**S3, "workspace_key_prefix": "net"}, {"workspace_key_prefix": "db"}, {"workspace": "blue"}),
    ("s3", {**S3, "workspace_key_prefix": "net"}, {"workspace_key_prefix": "db"},
     {"config": {**S3, "key": "net/blue/net.tfstate"}}),
    ("gcs", {"bucket": "states", "prefix": "net/"}, {"prefix": "db"},
     {"config": {"bucket": "states", "prefix": "net"}}),
    ("gcs", {"bucket": "states", "prefix": "net"}, {"bucket": "other"}, {"workspace": "blue"}),
    ("azurerm", AZURE, {"container_name": "other"}, {}),
    ("azurerm", AZURE, {"storage_account_name": "other"}, {"config": {**AZURE, "key": "net.tfstateenv:blue"}}),
    ("remote", BY_NAME, {"organization": "other"}, {}),
    ("remote", BY_PREFIX, {"workspaces": {"prefix": "db-"}}, {"workspace": "blue"}),
    ("remote", BY_PREFIX, {"workspaces": {"prefix": "db-"}}, {"config": BY_NAME}),
    ("cloud", BY_NAME, {"workspaces": {"name": "db"}}, {"backend": "remote"}),
    ("consul", {"path": "tf/net"}, {"path": "tf/db"}, {}),
    ("consul", {"path": "tf/net"}, {"path": "tf/db"}, {"config": {"path": "tf/net-env:blue"}}),
    ("http", {"address": "https://example.com/state/net"}, {"address": "https://example.com/state/db"},
     {"config": {"address": "https://me:pw@example.com/state/net?token=a@b"}}),
    ("pg", {"conn_str": "postgres://a:b@db.example.com:5432/tf?sslmode=require"}, {"schema_name": "db"},
     {"config": {"conn_str": "host=db.example.com dbname=tf user=c"}}),
    ("pg", {"conn_str": "postgres://db/tf", "schema_name": "net"}, {"schema_name": "db"}, {"workspace": "blue"}),
    ("kubernetes", {"namespace": "tf", "secret_suffix": "net"}, {"secret_suffix": "db"}, {}),
    ("kubernetes", {"namespace": "tf", "secret_suffix": "net"}, {"namespace": "other"}, {"workspace": "blue"}),
    ("oss", PREFIXED, {"prefix": "db"}, {}),
    ("oss", PREFIXED, {"key": "other.tfstate"}, {"workspace": "blue"}),
    ("cos", PREFIXED, {"bucket": "other"}, {}),
    ("cos", PREFIXED, {"prefix": "db"}, {"workspace": "blue"}),
    ("local", {"path": "out/net.tfstate"}, {}, {"config": {"path": "./../net/blue/out/net.tfstate"}}),
])
def test_a_reader_finds_its_producer_by_backend(tfreach, write, backend, settings, decoy, read):
    tfreach.ingest(write({
        "net/blue/main.tf": terraform_block(backend, settings),
        "net/blue/terraform.tfstate": state(size="small"),
        "decoy/blue/main.tf": terraform_block(backend, {**settings, **decoy}),
        "decoy/blue/terraform.tfstate": state(size="small"),
        "app/terraform.tfstate": state(
            reader(**{"backend": backend, "config": settings, "outputs": {"size": "small"}, **read})),
    }))
    assert pairs(tfreach) == {("app", "net/blue", "backend")}
    assert unresolved(tfreach) == []


def test_tfe_outputs_finds_its_workspace(tfreach, write):
    outputs = resource("data.tfe_outputs.net", ["values"], organization="acme", workspace="net-blue",
                       values={"size": "small", "unused": "large"})
    tfreach.ingest(write({
        "net/main.tf": terraform_block("cloud", BY_NAME),
        "net/terraform.tfstate": state(size="small", unused="large"),
        "app/main.tf": 'data "tfe_outputs" "net" {}\noutput "x" { value = data.tfe_outputs.net.values.size }',
        "app/terraform.tfstate": state(outputs),
    }))
    assert links(tfreach) == {("app", "data.tfe_outputs.net", "values.size", "net", "output.size", "remote_state")}


def test_identifiers_tell_the_terraform_workspaces_of_one_backend_apart(tfreach, write):
    source = terraform_block("s3", S3)
    write({"one/main.tf": source, "two/main.tf": source})
    tfreach.ingest(states(write, one=network(), two=network(OTHER_VPC),
                          app=state(reader("s3", S3, {"vpc_id": OTHER_VPC}, workspace="prod"))))
    assert pairs(tfreach) == {("app", "two", "same outputs")}


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_a_saved_plan_gives_the_whole_backend_and_the_terraform_workspace(tfreach, applied, tmp_path, request, program):
    program = request.getfixturevalue(program)
    source = 'terraform {\nbackend "local" {}\n}\noutput "size" { value = "small" }'
    net = applied({"main.tf": source}, "run/net", program)
    net.terraform("init", "-reconfigure", "-backend-config=workspace_dir=spaces")
    net.terraform("workspace", "new", "blue")
    net.terraform("apply", "-auto-approve")
    app = applied({"main.tf": '''
        data "terraform_remote_state" "up" {
          backend   = "local"
          workspace = "blue"
          config    = { workspace_dir = "../net/spaces" }
        }
        output "size" { value = data.terraform_remote_state.up.outputs.size }'''}, "run/app", program)
    for workspace in (net, app):
        (tmp_path / "exports" / workspace.dir.name).mkdir(parents=True)
        shutil.copy(workspace.export() / "plan.json", tmp_path / "exports" / workspace.dir.name)
    tfreach.ingest(tmp_path / "exports")
    assert unresolved(tfreach) == [("app", "unresolved", [])]
    shutil.copy(net.dir / "tfplan", tmp_path / "exports" / "net")
    tfreach.ingest(tmp_path / "exports")
    assert pairs(tfreach) == {("app", "net", "backend")}


@pytest.mark.parametrize("damage", [lambda plan: plan[:plan.rindex(b"acme-state")], lambda plan: b"\xff" * 99,
                                    lambda plan: plan.replace(b"\xa3acl\xc0", b"\xa3acl\xdd")])
def test_a_recorded_backend_that_cannot_be_read_leaves_the_sources(tfreach, examples, tmp_path, damage):
    original = examples / "estate" / "network" / "tfplan"
    with zipfile.ZipFile(original) as saved, zipfile.ZipFile(tmp_path / "tfplan", "w") as copy:
        for name in saved.namelist():
            copy.writestr(name, damage(saved.read(name)) if name == "tfplan" else saved.read(name))
    tfreach.ingest(tmp_path / "tfplan")
    assert tfreach.sql("SELECT backend FROM workspaces") == [{"backend": "s3://acme-state/prod/network.tfstate"}]


def test_without_a_backend_the_outputs_decide(tfreach, write):
    tfreach.ingest(states(write, prod=network(), staging=network(OTHER_VPC, added="later"),
                          app=state(reader("s3", S3, {"vpc_id": VPC})),
                          stale=state(reader("s3", {**S3, "bucket": "other"}, {"vpc_id": OTHER_VPC}))))
    assert pairs(tfreach) == {("app", "prod", "same outputs"), ("stale", "staging", "identifier in an output")}


def test_a_copy_of_a_bucket_matches_by_key_and_the_names_of_outputs(tfreach, write):
    tfreach.ingest(write({"net.tfstate": state(size="small"),
                          "app.tfstate": state(reader("s3", S3, {"size": "small"})),
                          "other.tfstate": state(reader("s3", {**S3, "bucket": "other"}, {"colour": "red"}))}))
    assert pairs(tfreach) == {("app", "net", "partial backend")}
    assert unresolved(tfreach) == [("other", "unresolved", [])]


def test_a_workspace_that_passes_outputs_on_is_not_their_producer(tfreach, write):
    copy = reader("s3", S3, {"vpc_id": VPC})
    tfreach.ingest(states(write, relay=state(copy, vpc_id=VPC), app=state(copy)))
    assert unresolved(tfreach) == [("app", "unresolved", []), ("relay", "unresolved", [])]
    tfreach.ingest(states(write, net=network()))
    assert pairs(tfreach) == {("app", "net", "same outputs"), ("relay", "net", "same outputs")}


def test_a_workspace_with_another_backend_is_not_the_producer(tfreach, write):
    write({"net/main.tf": terraform_block("s3", {**S3, "key": "other.tfstate"})})
    tfreach.ingest(states(write, net=network(), app=state(reader("s3", S3, {"vpc_id": VPC}))))
    assert unresolved(tfreach) == [("app", "unresolved", [])]


def test_common_values_link_nothing(tfreach, write):
    common = {"region": "eu-west-2", "cidr": "10.0.0.0/16", "group": "default", "ip": "10.0.0.5"}

    def account(number, *more):
        return state(resource("aws_iam_role.ci", id="ci", name="ci", arn=f"arn:aws:iam::{number:012}:role/ci"), *more,
                     resource("aws_security_group.all", id=cloud_id("sg", number), name="default"),
                     resource("aws_instance.web", id=cloud_id("i", number), private_ip="10.0.0.5"), **common)

    holder = resource("aws_lambda_function.f", id="f", arn=f"arn:aws:lambda:eu-west-2:{3:012}:function:f", role="ci",
                      group_name="default", target_ip="10.0.0.5", cidr_block="10.0.0.0/16", region="eu-west-2",
                      policy_arn="arn:aws:iam::aws:policy/ReadOnlyAccess")
    tfreach.ingest(states(write, one=account(1), two=account(2), app=state(reader("s3", S3, common), holder)))
    assert links(tfreach) == set()
    assert unresolved(tfreach) == [("app", "unresolved", [])]


def test_an_ambiguous_reader_is_reported_with_its_candidates(tfreach, write):
    lookup = resource("data.aws_vpc.shared", id=VPC)
    tfreach.ingest(states(write, one=network(), two=network(), app=state(reader("s3", S3, {"vpc_id": VPC}), lookup)))
    assert links(tfreach) == set()
    assert unresolved(tfreach) == [("app", "ambiguous", ["one", "two"])] * 2
    assert [warning["code"] for warning in tfreach.json("status", "app")["workspaces"][0]["warnings"]] == [
        "ambiguous-reader"] * 2
    tfreach.run("link", "--detailed-exitcode", code=2)


def test_an_unresolved_reader_shows_in_answers_about_any_workspace(tfreach, write):
    tfreach.ingest(states(write, net=network(), app=state(reader("s3", S3, {"size": "small"}))), "--at", "2026-01-01")

    def limits(*args):
        return " ".join(tfreach.json("dependents", "net:aws_vpc.main", *args)["coverage"]["limits"])

    assert f"No producer is known for app:{UP}" in limits()
    [warning] = tfreach.json("dependencies", f"app:{UP}")["warnings"]
    assert warning["code"] == "unresolved-reader" and "s3://states/net.tfstate" in warning["message"]
    assert "s3://states/net.tfstate" in tfreach.run("status").stdout
    with sqlite3.connect(tfreach.db) as store:  # as after an ingest that was killed
        store.execute("DELETE FROM unlinked_reader_memo")
    assert UP in limits()
    tfreach.ingest(write({"producer/main.tf": terraform_block("s3", S3)}, "later") / "producer", "--at", "2026-01-03")
    assert UP not in limits()
    assert UP in limits("--at", "2026-01-02")
    tfreach.run("forget", "producer")
    assert UP in limits()


def test_a_reader_that_was_never_read_is_a_warning(tfreach, write):
    tfreach.ingest(write({"main.tf": 'data "terraform_remote_state" "up" { backend = "s3" }'}))
    assert [row["code"] for row in tfreach.sql("SELECT code FROM warnings")] == ["unread-state"]


def test_a_reader_that_was_never_read_shows_in_answers_about_any_workspace(tfreach, write):
    app = write({"main.tf": 'data "terraform_remote_state" "up" { backend = "s3" }'}, "app")
    tfreach.ingest(states(write, net=network()), app)
    for command in "blast", "dependents":
        limits = tfreach.json(command, "net:aws_vpc.main")["coverage"]["limits"]
        assert f"No producer is known for app:{UP}" in " ".join(limits)


def test_states_alone_lead_through_their_outputs(tfreach, write):
    app = state(reader("s3", S3, {"vpc_id": VPC}), resource("aws_subnet.a", id=SUBNET, vpc_id=VPC))
    app["resources"][1]["instances"][0]["dependencies"] = [UP]
    tfreach.ingest(states(write, net=state(resource("aws_vpc.main", id=VPC), vpc_id=VPC), app=app))
    [effect] = tfreach.json("blast", VPC)["effects"]
    assert (effect["address"], effect["effect"], effect["through"]) == ("aws_subnet.a", "replace", "output.vpc_id")
    assert [node["address"] for node in tfreach.json("dependents", VPC)["nodes"]] == [UP, "aws_subnet.a"]


def test_data_sources_link_to_what_they_look_up(tfreach, write):
    parameter = {"id": "/net/size", "name": "/net/size", "arn": "arn:aws:ssm:eu-west-2:000000000001:parameter/net/size"}
    subnet = {"id": SUBNET, "vpc_id": VPC, "cidr_block": "10.0.1.0/24", "tags": {"Tier": "private"}}
    write({"app/main.tf": '''
        data "aws_subnet" "private" { tags = { Tier = "private" } }
        data "aws_subnets" "all" {}
        data "aws_ssm_parameter" "size" { name = "/net/size" }
        data "aws_ami" "vendor" {}
        output "used" {
          value = [data.aws_subnet.private.cidr_block, data.aws_subnet.private.vpc_id, data.aws_subnets.all.ids,
                   data.aws_ssm_parameter.size.value, data.aws_ami.vendor.id]
        }'''})
    tfreach.ingest(states(
        write,
        net=state(resource("aws_vpc.main", id=VPC), resource("aws_subnet.a", **subnet),
                  resource("aws_ssm_parameter.size", insecure_value="small", **parameter)),
        app=state(resource("data.aws_subnet.private", **subnet), resource("data.aws_subnets.all", ids=[SUBNET]),
                  resource("data.aws_ssm_parameter.size", ["value"], value="small", **parameter),
                  resource("data.aws_ami.vendor", id=cloud_id("ami", 9)))))
    assert tfreach.tuples(
        "SELECT consumer, argument, producer, attribute, kind FROM links ORDER BY 1, 2") == [
        ("data.aws_ssm_parameter.size", "value", "aws_ssm_parameter.size", "insecure_value", "lookup"),
        ("data.aws_subnet.private", "cidr_block", "aws_subnet.a", "cidr_block", "lookup"),
        ("data.aws_subnet.private", "vpc_id", "aws_vpc.main", "id", "lookup"),
        ("data.aws_subnets.all", "ids[0]", "aws_subnet.a", "id", "lookup"),
    ]
    assert unresolved(tfreach) == []


@pytest.mark.parametrize("own, held", [
    ({"arn": "arn:aws:s3:::acme-logs"}, '{"Resource": "arn:aws:s3:::acme-logs/*"}'),
    ({"id": "projects/acme/global/networks/main"},
     "https://www.googleapis.com/compute/v1/projects/acme/global/networks/main"),
    ({"id": "/subscriptions/0a1b/resourceGroups/Net/providers/Microsoft.Network/virtualNetworks/main"},
     "/subscriptions/0a1b/resourcegroups/net/providers/Microsoft.Network/virtualNetworks/main"),
    ({"public_ip": "203.0.113.7"}, "203.0.113.7/32"),
])
def test_a_pasted_identifier_links_in_any_spelling(tfreach, write, own, held):
    write({"app/main.tf": f'resource "x_user" "a" {{ target = {json.dumps(held)} }}'})
    tfreach.ingest(states(write, net=state(resource("x_thing.a", **own)), app=state(resource("x_user.a", target=held))))
    assert pairs(tfreach) == {("app", "net", "literal")}


def test_a_variable_in_a_dynamic_block_is_pasted_though_the_plan_omits_the_block(tfreach, write):
    block = {"address": "x_user.a", "mode": "managed", "type": "x_user", "name": "a"}
    values = {"rule": [{"vpc_id": VPC}], "computed_vpc_id": VPC}
    write({"app/plan.json": {
        "format_version": "1.2", "variables": {"vpc_id": {"value": VPC}},
        "resource_changes": [{**block, "change": {"actions": ["no-op"], "before": values, "after": values}}],
        "configuration": {"root_module": {"resources": [block], "variables": {"vpc_id": {}}}}}})
    tfreach.ingest(states(write, net=network()))
    assert links(tfreach) == {("app", "x_user.a", "rule[0].vpc_id", "net", "aws_vpc.main", "pasted")}


def test_a_stated_link_wins_and_lasts_until_it_is_removed(tfreach, write):
    tree = states(write, one=network(), two=network(OTHER_VPC), app=state(reader("s3", S3, {"vpc_id": VPC})))
    tfreach.ingest(tree, "--at", "2026-01-01")
    assert tfreach.run("link", f"app:{UP}", "two").stdout == f"app:{UP} now reads two.\n"
    assert pairs(tfreach) == {("app", "two", "stated")}
    states(write, app=state(reader("s3", S3, {"vpc_id": VPC}), resource("aws_eip.new", id=cloud_id("eipalloc", 1))))
    tfreach.ingest(tree, "--at", "2026-01-03")
    assert pairs(tfreach) == {("app", "two", "stated")}
    assert tfreach.json("link", "app")["stated"] == [
        {"workspace": "app", "reader": UP, "producer_workspace": "two", "evidence": "stated", "in_effect": True}]
    tfreach.run("link", "--remove", f"app:{UP}")
    assert pairs(tfreach) == {("app", "one", "same outputs")}
    assert pairs(tfreach, "--at", "2026-01-02") == {("app", "two", "stated")}
    assert "no such link" in tfreach.run("link", "--remove", f"app:{UP}", code=1).stderr


def test_a_stated_order_can_be_removed_after_its_producer(tfreach, write):
    tfreach.ingest(states(write, one=network(), two=network(OTHER_VPC)))
    tfreach.run("link", "two", "one")
    assert tfreach.sql("SELECT dependent, dependency, kind FROM workspace_edges") == [
        {"dependent": "two", "dependency": "one", "kind": "order"}]
    tfreach.run("forget", "one")
    assert [row["in_effect"] for row in tfreach.json("link")["stated"]] == [False]
    tfreach.run("link", "--remove", "two", "one")
    assert tfreach.json("link")["stated"] == []


@pytest.mark.parametrize("args, error", [
    (["app:aws_sns_topic.orders", "network"], "is no terraform_remote_state"),
    ([f"app:{NETWORK}", "netwrok"], "network"),
    ([f"app:{NETWORK}"], "name the workspace that"),
    (["app", "app"], "cannot come after itself"),
    (["--remove"], "--remove needs"),
    (["app", "network", "--at", "1d"], "only apply to listing"),
])
def test_link_refuses_what_cannot_be_one(tfreach, examples, args, error):
    tfreach.ingest(examples / "estate")
    assert error in tfreach.run("link", *args, code=1).stderr
    assert tfreach.json("link")["stated"] == []


def unit_graph(prefix="", edge=True):
    arrow = f'\t"{prefix}app" -> "{prefix}vpc";\n' if edge else ""
    return f'digraph {{\n\t"{prefix}app" ;\n{arrow}\t"{prefix}vpc" [color=red];\n}}\n'


def order(tfreach):
    return tfreach.tuples("SELECT dependent, dependency, kind FROM workspace_edges")


@pytest.mark.parametrize("path, prefix", [
    ("graph.dot", "prod/"), ("prod/dag.dot", ""), ("prod/app/dependencies.dot", "../"), ("dag.dot", "/ci/live/prod/")])
def test_terragrunts_graph_orders_workspaces(tfreach, write, path, prefix):
    tree = write({"prod/app/terraform.tfstate": network(OTHER_VPC), "prod/vpc/terraform.tfstate": network(),
                  path: unit_graph(prefix)})
    tfreach.ingest(tree)
    assert order(tfreach) == [("prod/app", "prod/vpc", "order")]
    tfreach.ingest(write({path: unit_graph(prefix, edge=False)}))
    assert order(tfreach) == []


def test_terragrunts_graph_may_come_first(tfreach, write):
    assert "no workspace yet for 2" in tfreach.ingest("-", stdin=unit_graph()).stderr
    tfreach.ingest(states(write, app=network(OTHER_VPC), vpc=network()))
    assert order(tfreach) == [("app", "vpc", "order")]


def test_a_broken_terragrunt_graph_fails_the_run_and_keeps_the_order(tfreach, write):
    write({"dag.dot": unit_graph()})
    tfreach.ingest(states(write, app=network(OTHER_VPC), vpc=network()))
    assert "dag.dot" in tfreach.ingest(write({"dag.dot": unit_graph()[:-4]}), code=1).stderr
    assert order(tfreach) == [("app", "vpc", "order")]
