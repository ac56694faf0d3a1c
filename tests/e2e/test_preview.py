"""`preview` on edits of the example estate and of the company, whose states Terraform wrote."""
import csv
import filecmp
import io
import json
import shutil

import pytest

from answers import gap_codes
from fleets import fan
from pages import HOSTILE, use_page
from raw_states import cloud_id, resource, state

NETWORK, STORAGE, APP = (f"{name}/main.tf" for name in ("network", "storage", "app"))
SUBNET = 'module.private.aws_subnet.this["eu-west-2b"]'
SERVER = 'module.service["web"].aws_instance.this'
NEW_RANGE = {NETWORK: [("10.20.11.0", "10.20.12.0")]}
FLOW, FLOW_LOGS = "aws_cloudwatch_log_group.flow", "aws_cloudwatch_log_group.flow_logs"
RENAMED = ('"aws_cloudwatch_log_group" "flow"', '"aws_cloudwatch_log_group" "flow_logs"')
FLOW_BLOCK = """resource "aws_cloudwatch_log_group" "flow" {
  name = "flow-logs"
  tags = { VpcId = aws_vpc.main.id }
}
"""


class Edits:
    """A store, and the base tree against which edits are previewed."""

    def __init__(self, tfreach, base, folder):
        self.tfreach, self.base, self.edited = tfreach, base, folder / "edited"

    def run(self, edit, *flags, code=0):
        """`edit` has pairs of an old and a new text for each file. With no old one, the new one is appended."""
        shutil.rmtree(self.edited, ignore_errors=True)
        shutil.copytree(self.base, self.edited)
        for name, pairs in edit.items():
            path = self.edited / name
            text = path.read_text() if path.exists() else ""
            for old, new in pairs:
                assert old in text
                text = text.replace(old, new) if old else text + new
            path.write_text(text)
        return self.tfreach.run("preview", self.edited, "--from", self.base, *flags, code=code)

    def json(self, edit):
        return json.loads(self.run(edit, "--json").stdout)

    def line_of(self, name, text):
        return next(at for at, line in enumerate((self.edited / name).read_text().splitlines(), 1) if text in line)


@pytest.fixture
def example(tfreach, examples, tmp_path):
    tfreach.ingest(examples / "bucket", "--source", examples / "checkout")
    return Edits(tfreach, examples / "checkout", tmp_path)


@pytest.fixture
def company(tfreach, corpus, tmp_path):
    tfreach.ingest(corpus / "company/bucket", "--source", corpus / "company/repo")
    return Edits(tfreach, corpus / "company/repo", tmp_path)


def effects(answer):
    return {f"{row['workspace'].removeprefix('prod/')}:{row['address']}": row["effect"] for row in answer["effects"]}


def effect_on(answer, address):
    return next(row for row in answer["effects"] if row["address"] == address)


def names(answer):
    return [row["workspace"] for row in answer["workspaces"]]


def test_the_example_pull_request(example, examples):
    edited = examples / "pull-request"
    files = sorted(str(path.relative_to(example.base)) for path in example.base.rglob("*") if path.is_file())
    assert filecmp.cmpfiles(example.base, edited, files, shallow=False)[1:] == ([NETWORK], [])
    lines = example.tfreach.run("preview", edited, "--from", example.base).stdout.splitlines()
    assert lines[0] == ("This edit: 1 destroyed, 4 replaced, 1 created, 2 updated, in 3 workspaces; 1 loses data; "
                        "1 move missing")
    assert "prod/network" in lines[2] and f"LOSES DATA: {FLOW}" in lines[2]
    assert any(line.endswith('cidr_block: "10.20.11.0/24" → "10.20.12.0/24" forces replacement  network/main.tf:75')
               for line in lines)


def test_the_answer_has_the_keys_of_blast_and_the_line_behind_each_change(example):
    answer, blast = example.json(NEW_RANGE), example.tfreach.json("blast", f"prod/network:{SUBNET}")
    assert set(blast) < set(answer) and set(blast["effects"][0]) < set(answer["effects"][0])
    assert effects(answer) == {**effects(blast), f"network:{SUBNET}": "replace"}
    assert {(row["file"], row["line"], row["certainty"]) for row in answer["effects"]} == {(NETWORK, 75, "certain")}
    [change] = effect_on(answer, SUBNET)["changes"]
    assert (change["argument"], change["old"], change["new"]) == ("cidr_block", "10.20.11.0/24", "10.20.12.0/24")
    server = effect_on(answer, SERVER)
    assert (server["via_workspace"], server["via"], server["owner"]) == ("prod/network", SUBNET, "@acme/web")
    assert [row["address"] for row in answer["subjects"]] == ["output.private_subnet_ids"]
    assert [(row["workspace"], row["root"], row["edited"]) for row in answer["workspaces"]] == [
        ("prod/network", "network", True), ("prod/storage", "storage", False), ("prod/app", "app", False)]
    assert answer["coverage"]["gaps"] == []


@pytest.mark.parametrize("edit, expected", [
    ({STORAGE: [("db.t3.micro", "db.t3.small")]}, {"storage:aws_db_instance.orders": "update"}),
    ({"app/terraform.tfvars": [("sg-dc8687a217602812b", "sg-0123456789abcdef0")]},
     {"app:aws_vpc_security_group_ingress_rule.ssh": "update"}),
    ({NETWORK: [("ssh = 22", "ssh = 2222")]}, {"network:aws_security_group.bastion": "update"}),
    ({NETWORK: [(', "eu-west-2c"]', "]")]},
     {"network:aws_subnet.public[2]": "delete", "network:aws_route_table_association.public[2]": "delete"}),
    ({APP: [("", 'resource "aws_sqs_queue" "new" { for_each = toset(["a"]) }')]},
     {'app:aws_sqs_queue.new["a"]': "create"}),
    ({NETWORK: [(FLOW_BLOCK, "")]}, {f"network:{FLOW}": "delete"}),
    ({NETWORK: [RENAMED]}, {f"network:{FLOW}": "delete", f"network:{FLOW_LOGS}": "create"}),
    ({NETWORK: [RENAMED, ("", f"moved {{\n from = {FLOW}\n to = {FLOW_LOGS}\n}}\n")]},
     {f"network:{FLOW_LOGS}": "move"}),
    ({NETWORK: [(FLOW_BLOCK, f"removed {{\n from = {FLOW}\n lifecycle {{ destroy = false }}\n}}\n")]},
     {f"network:{FLOW}": "forget"}),
    ({APP: [("", 'resource "aws_s3_bucket" "old" { bucket = "old" }\n'
                 'import {\n to = aws_s3_bucket.old\n id = "old"\n}\n')]},
     {"app:aws_s3_bucket.old": "import"}),
    ({"app/modules/service/main.tf": [('"t3.micro"', '"t3.micro"\n  tags = { Team = "web" }')]},
     {f"app:{SERVER}": "update", 'app:module.service["api.v2"].aws_instance.this': "update"}),
], ids=["literal", "var file", "local", "count", "for_each", "block removed", "block renamed", "moved", "removed",
        "import", "module"])
def test_each_kind_of_edit(example, edit, expected):
    answer = example.json(edit)
    assert effects(answer) == expected
    assert {row["file"] for row in answer["effects"]} == set(edit)
    assert (answer["failures"], len(answer["workspaces"])) == ([], 1)


def test_default_tags_update_what_has_tags(example):
    answer = example.json({"network/providers.tf": [
        ('provider "aws" {', 'provider "aws" {\n  default_tags { tags = { Team = "net" } }')]})
    assert set(effects(answer).values()) == {"update"} and "network:aws_route.internet" not in effects(answer)
    assert [(one["argument"], one["new"]) for one in effect_on(answer, "aws_vpc.main")["changes"]] == [
        ("tags_all.Team", "net")]


def test_an_edited_template_has_the_effects_that_terraform_planned(company, corpus):
    cases = [json.loads(line) for line in (corpus / "company/edits.jsonl").read_text().splitlines()]
    chosen = [case for case in cases if any(name.endswith(".tftpl") for name in case["edit"])]
    assert chosen
    for case in chosen:
        said = {(row["workspace"] + "/terraform.tfstate", row["address"]): row["effect"]
                for row in company.json(case["edit"])["effects"]}
        real = {(state, address): action
                for state, actions in case["effects"].items() for address, action in actions.items()}
        assert real.items() <= said.items(), case["name"]


@pytest.mark.parametrize("edit", [
    {}, {NETWORK: [("network_id", "the_network")]},
    {NETWORK: [("enable_dns_hostnames = true", "enable_dns_hostnames = true\n  enable_dns_support = true")]},
    {APP: [('= module.service["web"].instance_id', '= "ignored"')]},
], ids=["none", "renamed local", "default written out", "ignore_changes"])
def test_an_edit_that_changes_nothing_says_so(example, edit):
    assert example.run(edit, "--detailed-exitcode").stdout == "This edit: nothing changes\n"
    assert example.run(edit, "--format", "workspaces", "--fail-on", "gap").stdout == ""


def test_a_new_output_needs_a_plan(example):
    edit = {NETWORK: [("", 'output "more" { value = 1 }')]}
    text = example.run(edit).stdout
    assert text.startswith("This edit: 1 output changes in 1 workspace") and "outputs: more (new)" in text
    answer = example.json(edit)
    assert (answer["effects"], [row["reason"] for row in answer["workspaces"]]) == ([], ["outputs"])


@pytest.mark.parametrize("pairs, at, reason, words", [
    ([("= local.network_id", "= local.nowhere")], "local.nowhere", "undeclared_reference",
     "it refers to local.nowhere, which is not declared"),
    ([('  name   = "private"\n', "")], 'module "private"', "missing_argument", "name is required"),
    ([('name   = "private"', 'name   = "private"\n  colour = 1')], "colour", "unsupported_argument",
     "colour is not an"),
    ([("this[1].id", "this[2].id")], "this[2]", "bad_index", "an index or a key"),
    ([("vpc_id     = aws_vpc.main.id", "vpc_id     = local.network_id")], "= local.", "cycle", "part of a cycle"),
    ([("enable_dns_hostnames = true", "enable_dns_hostnames = false")], "postcondition", "failed_condition",
     "its postcondition is false"),
    ([('name = "flow-logs"', 'name = "flows"\n  lifecycle { prevent_destroy = true }')], '"flow" {', "prevent_destroy",
     "prevent_destroy forbids"),
    ([("", 'resource "aws_eip" "a" {}\nresource "aws_eip" "b" { count = length(aws_eip.a.id) }')], '"b"',
     "unknown_count", "its count is unknown"),
    ([('"flow-logs"', 'cidrhost("x", 1)')], "cidrhost", "invalid_value", "`cidrhost` is given a value"),
])
def test_a_failure_has_its_file_and_line(example, pairs, at, reason, words):
    edit = {NETWORK: pairs}
    [failure] = example.json(edit)["failures"]
    assert (failure["reason"], failure["file"]) == (reason, NETWORK)
    assert abs(failure["line"] - example.line_of(NETWORK, at)) <= (reason == "cycle")
    text = example.run(edit, "--fail-on", "forget", code=1).stdout
    assert "The plan of prod/network fails: " in text and words in text and f"at {NETWORK}:{failure['line']}" in text


def test_a_lost_output_fails_its_reader_and_predicts_nothing_from_the_failure(example):
    answer = example.json({STORAGE: [('output "db_endpoint"', 'output "endpoint"')]})
    assert [(row["workspace"], row["reason"], row["file"], row["edit_file"]) for row in answer["failures"]] == [
        ("prod/app", "missing_output", APP, STORAGE)]
    assert (answer["effects"], names(answer)) == ([], ["prod/storage", "prod/app"])


def test_an_output_that_is_read_through_a_local_is_lost_too(example):
    answer = example.json({NETWORK: [('output "private_subnet_ids"', 'output "subnet_ids"')]})
    assert {(row["workspace"], row["reason"], row["edit_file"]) for row in answer["failures"]} == {
        ("prod/app", "missing_output", NETWORK), ("prod/storage", "missing_output", NETWORK)}


def test_a_look_up_loses_its_object_unless_the_edit_changes_both(example):
    rename = [("alias/acme-data", "alias/acme")]
    [failure] = example.json({STORAGE: rename})["failures"]
    assert (failure["workspace"], failure["address"], failure["reason"], failure["certainty"], failure["via"]) == (
        "prod/app", "data.aws_kms_alias.data", "missing_object", "certain", "aws_kms_alias.data")
    assert example.json({STORAGE: rename, APP: rename})["failures"] == []
    heir = 'resource "aws_kms_alias" "heir" {\n name = "alias/acme-data"\n target_key_id = aws_kms_key.data.key_id\n}\n'
    assert example.json({STORAGE: [*rename, ("", heir)]})["failures"] == []


def test_a_look_up_in_the_edited_workspace_only_fails_the_plan_after(tfreach, write, tmp_path):
    vpc = {"id": cloud_id("vpc", 1), "tags": {"Name": "main"}}
    base = write({"terraform.tfstate": state(resource("aws_vpc.a", **vpc), resource("data.aws_vpc.a", **vpc)),
                  "main.tf": 'resource "aws_vpc" "a" { tags = { Name = "main" } }\n'
                             'data "aws_vpc" "a" { tags = { "Name" = "main" } }\n'})
    tfreach.ingest(base)
    answer = Edits(tfreach, base, tmp_path).json({"main.tf": [('Name = "main"', 'Name = "core"')]})
    assert (answer["failures"], gap_codes(answer)) == ([], ["second-plan"])


def test_what_lies_in_a_container_goes_with_it(tfreach, write, tmp_path):
    group = "/subscriptions/00000000-1111-2222-3333-444444444444/resourceGroups/main"
    files = f"{group}/providers/Microsoft.Storage/storageAccounts/files"
    stored = resource("azurerm_resource_group.a", id=group, name="main", location="uksouth")
    base = write({"main.tf": 'resource "azurerm_resource_group" "a" {\n name = "main"\n location = "uksouth"\n}\n',
                  "terraform.tfstate": state(stored)})
    tfreach.ingest(base)
    other = {**state(resource("azurerm_storage_account.b", id=files)), "lineage": "b"}
    tfreach.ingest(write({"terraform.tfstate": other}, "other"))
    edits, edit = Edits(tfreach, base, tmp_path), {"main.tf": [("uksouth", "ukwest")]}
    assert [(row["workspace"], row["stateful"]) for row in edits.json(edit)["contents"]] == [("other", True)]
    assert "other:azurerm_storage_account.b  LOSES DATA" in edits.run(edit, "--fail-on", "stateful", code=1).stdout


def test_a_pasted_id_dangles_unless_the_edit_mends_it(example):
    edit = {NETWORK: [('name   = "bastion"', 'name   = "jump"')]}
    answer = example.json(edit)
    assert effects(answer)["app:aws_vpc_security_group_ingress_rule.ssh"] == "dangling"
    assert names(answer) == ["prod/network"]
    example.run(edit, "--fail-on", "dangling", code=1)
    example.run({**edit, APP: [("var.bastion_security_group_id", '"sg-0123456789abcdef0"')]}, "--fail-on", "dangling")


def without(example, folder, *roots):
    """The same store, with a base tree that lacks these root modules."""
    shutil.copytree(example.base, folder / "base", ignore=shutil.ignore_patterns(*roots))
    return Edits(example.tfreach, folder / "base", folder)


def test_workspaces_outside_the_trees_follow_their_stored_flows(example, tmp_path):
    whole, alone = example.json(NEW_RANGE), without(example, tmp_path, "app", "storage")
    answer = alone.json(NEW_RANGE)
    assert effects(answer) == effects(whole)
    assert (effect_on(answer, SERVER)["file"], effect_on(answer, SERVER)["certainty"]) == (NETWORK, "certain")
    assert {row["workspace"]: row["evaluated"] for row in answer["workspaces"]} == {
        "prod/network": True, "prod/storage": False, "prod/app": False}
    lost = alone.json({NETWORK: [('output "vpc_id"', 'output "vpc"')]})
    assert {(row["workspace"], row["reason"]) for row in lost["failures"]} == {
        ("prod/app", "missing_output"), ("prod/storage", "missing_output")}


def test_a_change_comes_back_into_the_trees_by_way_of_a_workspace_outside(example, tmp_path):
    edit = {NETWORK: [("10.20.0.0/16", "10.21.0.0/16")]}
    whole, answer = example.json(edit), without(example, tmp_path, "storage").json(edit)
    assert effects(answer) == effects(whole) and len(answer["effects"]) == len(whole["effects"])
    assert effect_on(answer, 'aws_vpc_security_group_ingress_rule.db["web"]')["via_workspace"] == "prod/storage"
    assert names(answer) == ["prod/network", "prod/storage", "prod/app"]


def by_zone(*zones):
    """From `count` to `for_each`, with a block that moves each index to that zone."""
    moved = "".join(f'moved {{\n from = aws_subnet.public[{at}]\n to = aws_subnet.public["eu-west-2{zone}"]\n}}\n'
                    for at, zone in enumerate(zones))
    return {NETWORK: [("count             = length(var.zones)", "for_each = toset(var.zones)"),
                      ("var.zones[count.index]", "each.key"), ("8, count.index", "8, index(var.zones, each.key)"),
                      ("aws_subnet.public[count.index]", "values(aws_subnet.public)[count.index]"),
                      ("aws_subnet.public[*]", "values(aws_subnet.public)[*]"), ("", moved)]}


@pytest.mark.parametrize("zones, verdict, count", [("bac", "crossed", 2), ("", "missing", 3)])
def test_a_wrong_move_is_named_and_fixed_and_fails_a_gate(example, zones, verdict, count):
    edit = by_zone(*zones)
    assert [row["verdict"] for row in example.json(edit)["moves"]].count(verdict) == count
    assert f"{count} moves {verdict}" in example.run(edit, "--fail-on", verdict, code=1).stdout.splitlines()[0]
    assert f"is {verdict}" in example.run(edit, "--format", "markdown", "--fail-on", "bad-move", code=1).stdout
    assert 'from = aws_subnet.public[0]\n  to   = aws_subnet.public["eu-west-2a"]' in example.run(edit, "--fix").stdout


def test_right_moves_pass(example):
    text = example.run(by_zone(*"abc"), "--fail-on", "bad-move,replace,delete").stdout
    assert text.startswith("This edit: 3 moved, in 1 workspace\n") and "Moves: 3 ok." in text
    example.run(by_zone(*"abc"), "--fail-on", "move", "--detailed-exitcode", code=2)


def test_workspaces_that_change_alike_are_shown_once(company):
    edit = {"modules/vpc/main.tf": [("", 'resource "aws_eip" "spare" {}\n')]}
    assert len(company.json(edit)["effects"]) == 2
    for form in ("text", "markdown", "html"):
        shown = company.run(edit, "--format", form).stdout
        assert shown.count("aws_eip.spare") == 1 and "prod/network, staging/network" in shown
        assert "2 created, in 2 workspaces" in shown


def test_a_gap_is_never_nothing_and_keeps_its_workspace_in_the_list(example):
    edit = {STORAGE: [("", 'module "more" { source = "acme/more/aws" }\n')]}
    done = example.run(edit, "--fail-on", "gap", code=1)
    assert done.stdout.startswith("This edit: cannot tell what changes") and "not installed" in done.stderr
    assert example.run(edit, "--format", "workspaces").stdout == "prod/storage\n"
    assert gap_codes(example.json(edit)) == ["module-not-installed"]


def test_a_gap_that_no_plan_closes_fails_an_empty_list(example, tmp_path):
    edited = without(example, tmp_path, "app").base
    done = example.tfreach.run("preview", edited, "--from", example.base, "--format", "workspaces", code=1)
    assert done.stdout == "" and "Cannot tell which workspaces" in done.stderr


def test_the_formats_for_programs(example):
    assert example.run(NEW_RANGE, "--format", "workspaces").stdout == "prod/network\nprod/storage\nprod/app\n"
    rows = list(csv.DictReader(io.StringIO(example.run(NEW_RANGE, "--format", "csv").stdout)))
    assert effects({"effects": rows}) == effects(example.json(NEW_RANGE))
    assert "prod/app:data.aws_kms_alias.data" in example.run({STORAGE: [("acme-data", "x")]}, "--format", "csv").stderr


@pytest.mark.parametrize("flags, code", [
    (["--fail-on", "replace"], 1), (["--fail-on", "stateful,failure,gap,bad-move"], 0), (["--detailed-exitcode"], 2),
    (["--fail-on", "update", "--detailed-exitcode"], 2), (["--fail-on", "delete", "--detailed-exitcode"], 0)])
def test_fail_on(example, flags, code):
    done = example.run(NEW_RANGE, "--format", "markdown", *flags, code=code)
    assert done.stdout.startswith("### Preview: 4 replaced")


def test_it_takes_exactly_one_base(example):
    for flags in ([], ["--from", example.base, "--base", "HEAD"]):
        assert "either as --base" in example.tfreach.run("preview", example.base, *flags, code=1).stderr


def edit_of_fan(tfreach, write, tmp_path, keys):
    base = write({**fan(keys), "terraform.tfvars.json": {"keys": dict.fromkeys(keys, 1)}})
    tfreach.ingest(base)
    return Edits(tfreach, base, tmp_path), {"main.tf": [('"hub" {}', '"hub" { triggers_replace = 1 }')]}


def test_keys_stay_text_in_each_format(tfreach, write, tmp_path, chromium):
    edits, edit = edit_of_fan(tfreach, write, tmp_path, HOSTILE)
    assert "\u202e" not in edits.run(edit).stdout
    comment = edits.run(edit, "--format", "markdown").stdout
    assert '`terraform_data.leaf["a\\|b"]`' in comment and '``` terraform_data.tip["`x`` @team"] ```' in comment
    seen = use_page(chromium, edits.run(edit, "--format", "html").stdout, "tip onerror", tmp_path)
    assert (seen["title"], seen["images"], len(seen["rows"])) == ("This edit", 0, 1 + 2 * len(HOSTILE))
    assert seen["chain"][0] == "terraform_data.hub"


def test_a_comment_is_bounded_and_has_the_worst_first(tfreach, write, tmp_path):
    edits, edit = edit_of_fan(tfreach, write, tmp_path, [f"{number}-{'long-' * 90}" for number in range(200)])
    comment = edits.run(edit, "--format", "markdown").stdout
    assert comment.startswith("### Preview: 201 replaced, 200 updated") and len(comment) < 65_000
    assert "Left out to fit a comment" in comment and "` update |" not in comment


SECRET = "plum-tree-71"
QUEUE = 'resource "aws_sqs_queue" "q" {{\n{}\n}}\n'
VARIABLE = f'variable "hidden" {{\n sensitive = true\n default = "{SECRET}"\n}}\n'


@pytest.mark.parametrize("edit", [
    {STORAGE: [("= var.db_password\n  storage", f'= "{SECRET}"\n  storage')]},
    {STORAGE: [("CANARY-variable-default", SECRET)]},
    {STORAGE: [("", VARIABLE), ('"db.t3.micro"', "var.hidden")]},
    {STORAGE: [("", VARIABLE), ('"db.t3.micro"', "upper(nonsensitive(var.hidden))")]},
    {STORAGE: [("", VARIABLE), ('"data at rest"', "upper(var.hidden)"),
               ('"db.t3.micro"', "aws_kms_key.data.description")]},
    {STORAGE: [('"db.t3.micro"', f'sensitive("{SECRET}")')]},
    {STORAGE: [("skip_final_snapshot", f'tags = {{ DB_PASSWORD = "{SECRET}" }}\n  skip_final_snapshot')]},
    {STORAGE: [("", VARIABLE), ("skip_final_snapshot", "tags = { (upper(var.hidden)) = 1 }\n  skip_final_snapshot")]},
    {STORAGE: [("= var.db_password\n  storage", '= local.file.pass\n  storage'), ('"db.t3.micro"', "local.file.pass"),
               ("locals {", 'locals {\n  file = yamldecode(file("a.yaml"))')],
     "storage/a.yaml": [("", f"pass: {SECRET}")]},
    {STORAGE: [("", VARIABLE + QUEUE.format('for_each = toset(["q-${nonsensitive(var.hidden)}"])'))]},
    {STORAGE: [("", VARIABLE + QUEUE.format('name = file("${upper(var.hidden)}.txt")'))]},
    {STORAGE: [("", VARIABLE + QUEUE.format("for_each = toset([nonsensitive(var.hidden)])\nname = [][1]"))]},
    {STORAGE: [("", VARIABLE + 'output "new" {\n sensitive = true\n value = upper(var.hidden)\n}\n')],
     APP: [('name              = "orders"', "name = data.terraform_remote_state.storage.outputs.new"),
           ("", QUEUE.format("for_each = toset([data.terraform_remote_state.storage.outputs.new])"))]},
    {STORAGE: [("= var.db_password\n  storage", f'= "{SECRET}" "\n  storage')]},
    {STORAGE: [("Nightly order exports.", SECRET)]},
], ids=["typed", "default", "variable", "derived", "by way of an object", "sensitive()", "tag", "key of a tag", "YAML",
        "for_each", "path", "failing key", "another workspace", "syntax error", "payload"])
def test_no_secret_is_shown(example, edit):
    answer = example.json(edit)
    assert answer["effects"] or answer["failures"]
    done = example.run(edit)
    shown = (json.dumps(answer) + done.stdout + done.stderr).lower()
    assert SECRET not in shown and "canary" not in shown


@pytest.mark.parametrize("pair, changed, gaps", [
    (('"x"', '"y"'), ["terraform_data.hub"], []),
    (("input = 1", "input = 2"), ['terraform_data.leaf["b"]'], ["masked-key"]),
    (("nonsensitive(var.hidden), ", ""), [], ["masked-key"])])
def test_an_instance_with_a_secret_key_is_a_gap_if_it_changes(tfreach, write, tmp_path, pair, changed, gaps):
    stored = fan(["b", SECRET])["terraform.tfstate"]
    stored["resources"].pop()
    base = write({"terraform.tfstate": stored, "main.tf": VARIABLE + """
resource "terraform_data" "hub" { input = "x" }
resource "terraform_data" "leaf" {
  for_each = toset([nonsensitive(var.hidden), "b"])
  input = 1
}
"""})
    tfreach.ingest(base)
    answer = Edits(tfreach, base, tmp_path).json({"main.tf": [pair]})
    assert [row["address"] for row in answer["effects"]] == changed
    assert gap_codes(answer) == gaps and SECRET not in json.dumps(answer)


@pytest.mark.parametrize("flags, shown", [([], "db.t3.small"), (["--no-settings"], None)])
def test_a_value_is_shown_only_if_this_store_would_keep_it(tfreach, examples, tmp_path, flags, shown):
    tfreach.ingest(examples / "bucket", "--source", examples / "checkout", *flags)
    answer = Edits(tfreach, examples / "checkout", tmp_path).json({STORAGE: [("db.t3.micro", "db.t3.small")]})
    assert [one["new"] for one in effect_on(answer, "aws_db_instance.orders")["changes"]] == [shown]
