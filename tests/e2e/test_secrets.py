"""A secret planted in each place where an input can hold one reaches no store, journal, output or error."""
import json
import re
import shutil
import sqlite3

import pytest
from conftest import Workspace, write_files
from raw_states import cloud_id, reader, resource, state

MODES = pytest.mark.parametrize("mode", [[], ["--values"]], ids=["default", "values"])

PRODUCER = '''
output "innocent" {
  value     = "CANARY-remote-output"
  sensitive = true
}
output "env" {
  value     = { FOO = "CANARY-remote-member" }
  sensitive = true
}
output "environment" { value = "production" }
'''

CONSUMER = '''
variable "a" {
  sensitive = true
  default   = "CANARY-default"
}
variable "b" { sensitive = true }
variable "c" {
  ephemeral = true
  default   = "CANARY-ephemeral"
}
variable "d" {
  sensitive = true
  default   = "CNRY7"
}
variable "e" {
  sensitive = true
  default   = { "CANARY-map-key" = "CANARY-map-value", list = ["CANARY-\\"quoted\\"-<item>"] }
}
variable "db_password" { default = "CANARY-named-variable" }
variable "release" { default = "one" }

data "terraform_remote_state" "up" {
  backend = "local"
  config  = { path = "../producer/terraform.tfstate" }
}

locals {
  open   = nonsensitive(var.a) # CANARY-comment
  hidden = sensitive("CANARY-function")
  remote = data.terraform_remote_state.up.outputs.innocent
}

resource "terraform_data" "source" {}

resource "terraform_data" "marked" {
  input            = [var.a, var.b, var.d, local.hidden]
  triggers_replace = var.release == "one" ? sensitive("CANARY-before") : sensitive("CANARY-after")
}

resource "terraform_data" "map" {
  input            = sensitive({ for key, value in nonsensitive(var.e) : key => [value, terraform_data.source.id] })
  triggers_replace = sensitive({ for key in keys(nonsensitive(var.e)) : key => var.release })
}

resource "terraform_data" "copies" {
  input = {
    name         = local.open
    short_name   = nonsensitive(var.d)
    arn          = "arn:aws:sns:eu-west-2:123456789012:${local.open}"
    url          = "https://example.com/${urlencode(nonsensitive(var.e.list[0]))}"
    document     = jsonencode(nonsensitive(var.e.list))
    tags         = { Name = "x-${local.open}", (local.open) = terraform_data.source.id, Kept = "an-ordinary-tag" }
    password     = "CANARY-named-literal"
    environment  = [{ name = "API_TOKEN", value = "CANARY-named-pair" }]
    connection   = "postgres://app:CANARY-in-url@db.example.com/app"
    remote_name  = data.terraform_remote_state.up.outputs.innocent
    remote_other = "x-${data.terraform_remote_state.up.outputs.env.FOO}"
    release      = var.release
  }
}

resource "terraform_data" "keyed" {
  for_each = toset([local.open, nonsensitive(var.d), "plain"])
  input    = terraform_data.source.id
  lifecycle {
    postcondition {
      condition     = var.release == "one"
      error_message = "Got ${local.open} and ${nonsensitive(var.d)} from ${local.remote}."
    }
  }
}

module "cell" {
  source   = "./cell"
  for_each = toset([local.open])
  word     = "CANARY-module-input"
}

check "told" {
  assert {
    condition     = terraform_data.source.id == ""
    error_message = "Got ${local.open}, ${nonsensitive(var.d)} and ${data.terraform_remote_state.up.outputs.innocent}."
  }
}

output "literal" {
  value     = "CANARY-output"
  sensitive = true
}
output "map" {
  value     = terraform_data.map.triggers_replace
  sensitive = true
}
output "copy" { value = local.open }
'''

CELL = '''
variable "word" { sensitive = true }
resource "terraform_data" "this" { input = var.word }
'''

SECOND_NIGHT = '''
moved {
  from = terraform_data.older["CANARY-default"]
  to   = terraform_data.keyed["CANARY-default"]
}
import {
  to = terraform_data.imported
  id = local.open
}
resource "terraform_data" "imported" { input = var.db_password }
'''

QUESTIONS = [["status"], ["link"], ["lint"], ["moves", "--fix"], ["conditions"], ["graph"], ["diff", "--since", "9y"],
             ["show", "terraform_data.keyed"], ["dependents", "terraform_data.source", "--all"]]


def canaries(data):
    return set(re.findall(rb"CANARY[\w-]*|CNRY7", data if isinstance(data, bytes) else data.encode()))


def leaks(tfreach, *ingests, questions=()):
    """The canaries in anything that the runs wrote or printed. An open reader keeps the journal from being emptied."""
    tfreach.ingest("-", "--workspace", "first", stdin=json.dumps(state()))
    holder = sqlite3.connect(tfreach.db)
    holder.execute("BEGIN")
    holder.execute("SELECT * FROM workspace").fetchall()
    runs = [tfreach.ingest(*arguments) for arguments in ingests]
    runs += [tfreach.run(*question, "--json") for question in questions]
    files = {path.name: path.read_bytes() for path in tfreach.db.parent.glob("tfreach.db*")}
    holder.close()
    assert files["tfreach.db-wal"]
    return set().union(*map(canaries, [*files.values(), *(run.stdout + run.stderr for run in runs)]))


@pytest.fixture(scope="module")
def planted(terraform, tmp_path_factory):
    """A workspace with every kind of export, and a plan that changes, moves, imports and fails."""
    root = write_files(tmp_path_factory.mktemp("planted"), {
        "producer/main.tf": PRODUCER, "app/main.tf": CONSUMER, "app/cell/main.tf": CELL,
        "app/terraform.tfvars": 'b = "CANARY-tfvars"'})
    app = Workspace(terraform, root / "app")
    for workspace in Workspace(terraform, root / "producer"), app:
        workspace.terraform("init")
        workspace.terraform("apply", "-auto-approve")
    (app.dir / "state.json").write_text(app.terraform("show", "-json").stdout)
    (app.dir / "second.tf").write_text(SECOND_NIGHT)
    app.export("-var=release=two")
    assert len(canaries((app.dir / "plan.json").read_text())) >= 15
    return app.dir


@MODES
@pytest.mark.parametrize("names", [["plan.json", "graph.dot"], ["plan.json", "tfplan"], ["tfplan"], None], ids=str)
def test_nothing_planted_in_a_real_plan_gets_out(tfreach, planted, write, mode, names):
    tree = write({name: (planted / name).read_bytes() for name in names}) if names else planted
    assert leaks(tfreach, [tree, *mode], questions=QUESTIONS) == set()
    assert len(tfreach.sql("SELECT DISTINCT address FROM instances WHERE node = 'terraform_data.keyed'")) == 3
    if names != ["tfplan"]:
        assert {"path": "triggers_replace"} in tfreach.sql("SELECT path FROM changes WHERE address LIKE '%.map'")
    assert tfreach.json("find", "Kept=an-ordinary-tag")["owners"]


@MODES
@pytest.mark.parametrize("name", ["state.json", "terraform.tfstate"])
def test_nothing_planted_in_a_real_state_gets_out(tfreach, planted, write, mode, name):
    assert leaks(tfreach, [write({name: (planted / name).read_bytes()}), *mode], questions=QUESTIONS) == set()


@MODES
def test_nothing_planted_in_source_alone_gets_out(tfreach, planted, tmp_path, mode):
    shutil.copytree(planted, tmp_path / "tree", ignore=shutil.ignore_patterns("*plan*", "*state*", "*.dot"))
    (tmp_path / "tree" / "more.tf").write_text('''
        terraform {
          backend "http" {
            address  = "https://me:CANARY-backend-url@example.com/state?token=CANARY-backend-query@x"
            password = "CANARY-backend-password"
          }
        }
        provider "aws" { secret_key = "CANARY-provider" }
        module "private" { source = "git::https://me:CANARY-module-source@example.com/m.git?sshkey=CANARY-ssh" }
        resource "x_parameter" "a" { value_wo = "CANARY-write-only" }
        resource "terraform_data" "remote" {
          connection { password = "CANARY-connection" }
        }''')
    assert leaks(tfreach, [tmp_path / "tree", *mode], questions=QUESTIONS) == set()


@MODES
def test_the_estates_secret_is_in_no_byte(tfreach, examples, corpus, mode):
    ingests = [[tree, "--force", "--at", f"2026-01-0{day}", *mode] for day, tree in enumerate(
        [corpus / "estate-other-forms", examples / "estate", examples / "estate-next-night"], 1)]
    assert leaks(tfreach, *ingests, questions=[["show", "app:data.terraform_remote_state.storage"]]) == set()


@MODES
def test_fields_that_no_marker_covers_stay_out(tfreach, write, mode):
    change = {"actions": ["no-op"], "before": {"id": "a"}, "after": {"id": "a"}, "importing": {"id": "CANARY-import"},
              "generated_config": 'x = "CANARY-generated"', "after_identity": {"key": "CANARY-identity"}}
    drift = {"actions": ["update"], "before": {"name": "CANARY-drift"}, "after": {"name": "b"},
             "before_sensitive": {"name": True}}
    block = {"address": "x_thing.a", "mode": "managed", "type": "x_thing", "name": "a"}
    plan = {
        "format_version": "1.2", "resource_changes": [{**block, "change": change}],
        "resource_drift": [{**block, "change": drift}],
        "action_invocations": [{"address": "action.x_run.a", "config_values": {"name": "CANARY-action"}}],
        "configuration": {
            "provider_config": {"x": {"name": "x", "expressions": {"password": {"constant_value": "CANARY-provider"}}}},
            "root_module": {"resources": [block], "module_calls": {
                "m": {"source": "git::https://me:CANARY-source@example.com/m.git", "module": {}}}}}}
    raw = state(
        resource("random_password.db", id="none", result="CANARY-generated-password"),
        resource("random_string.salt", id="CANARY-random-string", result="CANARY-random-string"),
        resource("x_user.a", id="a", name="CANARY-generated-password", tags={"ApiToken": "CANARY-tag"},
                 script="export DB_PASSWORD=CANARY-script\ncurl -H 'Authorization: Bearer CANARY-bearer-token'",
                 key_material="-----BEGIN RSA PRIVATE KEY-----\nCANARY\n-----END RSA PRIVATE KEY-----",
                 url="https://hooks.slack.com/services/CANARY-webhook"),
        reader("pg", {"conn_str": "host=db password=CANARY-pairs dbname=tf"}, {"blob": "CANARY-output"}, "pairs"),
        reader("pg", {"conn_str": "postgres://me:CANARY-a?b@c@db/tf"}, {}, "url"),
        reader("s3", {"bucket": "b", "key": "k", "secret_key": "CANARY-reader"}, {}),
        resource("data.tfe_outputs.up", ["values"], organization="o", workspace="w", values={"id": "CANARY-tfe"}))
    raw["resources"][2]["instances"][0].update(private="CANARY-private", identity={"key": "CANARY-identity"})
    raw["check_results"] = [{"object_kind": "check", "config_addr": "check.a", "status": "fail", "objects": [
        {"object_addr": "check.a", "status": "fail", "failure_messages": ["Got CANARY-generated-password."]}]}]
    tree = write({"plan/plan.json": plan, "raw/terraform.tfstate": raw})
    assert leaks(tfreach, [tree, *mode], questions=[["link"], ["conditions"]]) == set()


def test_by_default_no_other_value_than_a_setting_is_stored(tfreach, write):
    tree = write({
        "main.tf": 'variable "v" { default = "CANARY-1" }\n'
                   'resource "x_thing" "a" {\nsize = "CANARY-2"\ntext = <<E\nCANARY-3 ${var.v}\nE\n}',
        "terraform.tfstate": state(resource("x_thing.a", id="a", size="CANARY-2", text="CANARY-3"), out="CANARY-4")})
    assert leaks(tfreach, [tree, "--no-settings"]) == set()
    assert leaks(tfreach, [tree]) == {b"CANARY-2"}  # a size is a setting
    tfreach.ingest(tree, "--values")
    assert tfreach.sql("SELECT value FROM attributes WHERE path = 'size'") == [{"value": "CANARY-2"}]
    assert tfreach.db.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name, text", [
    ("plan.json", '{"format_version":"1.2","resource_changes":[{"change":{"after":{"x":"CANARY-cut'),
    ("plan.json", '{"format_version":"1.2","resource_changes":[{"address":"CANARY-address["}]}'),
    ("plan.json", '{"format_version":"1.2","resource_changes":"CANARY-type"}'),
    ("plan.json", '{"format_version":"1.2","planned_values":{},"variables":{"a":{"value":CANARY-bare}}}'),
    ("plan.json", "Error: CANARY-log"),
    ("graph.dot", 'digraph {\n"[root] a.b[\\"CANARY-dot\\"]" -> ;\n}'),
    ("main.tf", 'locals {\n  a = "CANARY-unclosed\n}'),
    ("main.tf", 'locals {\n  a = "CANARY-twice" "CANARY-again"\n}'),
    ("main.tf", "locals {\n  a = <<E\nCANARY-heredoc ${ )\nE\n}"),
    ("main.tf.json", '{"locals": {"a": "CANARY-json" "b"}}'),
])
def test_an_error_echoes_no_value(tfreach, write, name, text):
    failed = tfreach.ingest(write({name: text}), "--json", code=1)
    assert name in failed.stderr
    assert canaries(failed.stdout + failed.stderr) == set()


ORDINARY = [
    cloud_id("subnet", 0x12cdd279303b48bac), "eee90ab7-1dbd-4e71-acfd-0c9a0fc0cdf6", "db-M5ENSHXFPU6XHZ4G4ZEI5QIO2U",
    "Z3GKZC51ZF0DB4", "terraform-20261225110335583400000002", "password-reset-queue", "token-service", "production-web",
    "AWSServiceRoleForAmazonElasticsearchService", "MyStack-LambdaExecutionRoleD5C26073-1A2B3C4D5E6F7",
    "arn:aws:secretsmanager:eu-west-2:123456789012:secret:prod/db/password-AbCdEf",
    "arn:aws:iam::123456789012:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_PowerUserAccess_0a1b2c3d4e5f6a7b",
    "arn:aws:ssm:eu-west-2:123456789012:parameter/Prod/App/DB/ReadOnly/URL",
    "projects/acme/secrets/api-token/versions/3",
    "/subscriptions/0a1b2c3d-1dbd-4e71-acfd-0c9a0fc0cdf6/resourceGroups/RG/providers/Microsoft.KeyVault/vaults/KV1",
    "https://acme.vault.azure.net/secrets/db-password/4387e9f3d6e14c459867679a90fd0f79",
    "https://sqs.eu-west-2.amazonaws.com/123456789012/orders", "ci@acme.iam.gserviceaccount.com",
    "ocid1.instance.oc1.iad.anuwcljrabcdefgh3kq7xyz2mnop4rstuvw5abcd6efgh7ijklmnopqrstuv",
    "kube-system/aws-auth", "sk-orders-eu-west-2", "hvs-cluster",
]


@MODES
def test_ordinary_ids_and_names_survive(tfreach, write, mode):
    things = [resource(f"x_thing.n{n}", id=value, tags={"Name": value}) for n, value in enumerate(ORDINARY)]
    tfreach.ingest(*mode, write({"terraform.tfstate": state(
        *things, resource("aws_db_instance.db", ["password"], id="db", password="prod"),
        resource("random_string.suffix", id="web", result="web"),
        resource("x_app.a", id="a", secret_arn=ORDINARY[10], password_policy="production"),
        reader("s3", {}, {"environment": "production", "subnet_id": ORDINARY[0]}))}))
    assert set(ORDINARY) - {row["cloud_id"] for row in tfreach.sql("SELECT cloud_id FROM instances")} == set()
    tags = tfreach.sql("SELECT value FROM attributes WHERE role = 'tag'")
    assert set(ORDINARY) - {row["value"] for row in tags} == set()


def test_an_id_that_holds_a_secret_is_left_out_with_a_warning(tfreach, write):
    vpc = cloud_id("vpc", 1)
    marked = resource("x_thing.a", ["password"], password=vpc)
    tree = write({"terraform.tfstate": state(resource("aws_vpc.a", id=vpc), marked)})
    assert "marked sensitive" in tfreach.ingest(tree).stderr
    assert vpc.encode() not in tfreach.db.read_bytes()


@MODES
def test_a_marked_copy_of_an_id_is_left_out_only_where_it_is_marked(tfreach, write, mode):
    vpc = cloud_id("vpc", 1)
    parameter = {"arn": "arn:aws:ssm:eu-west-2:123456789012:parameter/vpc", "type": "String", "value": vpc}
    tree = write({
        "net/terraform.tfstate": state(resource("aws_vpc.a", id=vpc),
                                       resource("aws_ssm_parameter.a", ["value"], **parameter)),
        "app/terraform.tfstate": state(resource("data.aws_ssm_parameter.a", ["value"], **parameter),
                                       resource("aws_subnet.a", ["vpc_id"], id=cloud_id("subnet", 2), vpc_id=vpc))})
    assert "sensitive" not in tfreach.ingest(tree, *mode).stderr
    assert tfreach.sql(f"SELECT address, path FROM attributes WHERE value = '{vpc}'") == [
        {"address": "aws_vpc.a", "path": "id"}]
    assert {(row["consumer"], row["producer"]) for row in tfreach.sql("SELECT * FROM links")} == {
        ("data.aws_ssm_parameter.a", "aws_ssm_parameter.a")}


def test_a_masked_key_keeps_its_number_from_night_to_night(tfreach, write):
    def ingest(day, ids):
        users = resource("x_user.a")
        users["instances"] = [{"index_key": f"CANARY-{key}", "attributes": {"id": ids[key]}} for key in sorted(ids)]
        marked = resource("x_thing.a", ["input"], input=[f"CANARY-{key}" for key in ids])
        tfreach.ingest(write({"terraform.tfstate": {**state(marked, users), "serial": day}}), "--at", f"2026-01-0{day}")
        rows = tfreach.sql("SELECT address, cloud_id FROM instances WHERE type = 'x_user'")
        return {row["cloud_id"]: row["address"][len('x_user.a["'):-2] for row in rows}

    assert ingest(1, {"m": "one", "p": "two", "t": "three"}) == {"one": "***1", "two": "***2", "three": "***3"}
    assert ingest(2, {"a": "four", "m": "one", "p": "two", "t": "three"}) == {
        "one": "***1", "two": "***2", "three": "***3", "four": "***4"}
    assert ingest(3, {"a": "four", "p": "two", "t": "three"}) == {"two": "***2", "three": "***3", "four": "***4"}
    assert ingest(4, {"a": "four", "p": "anew", "t": "three"}) == {"anew": "***2", "three": "***3", "four": "***4"}
    assert canaries(tfreach.db.read_bytes()) == set()


@MODES
@pytest.mark.parametrize("fault", ['moved {\n from = 1\n to = x_thing.b\n}', 'variable "v" {}', "= ="])
def test_a_source_that_is_rejected_still_tells_its_secrets(tfreach, write, mode, fault):
    tree = write({
        "main.tf": 'variable "v" {\n sensitive = true\n default = "CANARY-default"\n}\n'
                   'module "m" {\n source = "./m"\n word = "CANARY-input"\n}',
        "m/main.tf": 'variable "word" { sensitive = true }', "fault.tf": fault,
        "terraform.tfvars": 'v = "CANARY-overridden"', "a.auto.tfvars": 'v = "CANARY-given"',
        "terraform.tfstate": state(resource("x_thing.a", name="CANARY-default", tags={
            "a": "CANARY-input", "b": "CANARY-overridden", "c": "CANARY-given"}))})
    assert leaks(tfreach, [tree, *mode]) == set()
    assert tfreach.sql("SELECT code FROM warnings WHERE code = 'source-error'")
