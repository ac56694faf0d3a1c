"""The queries of docs/cookbook.md: against what jq finds in the company's files, on other shapes, and in Datasette."""
import gzip
import json
import re
import socket
import subprocess
import zipfile
from collections import Counter
from contextlib import closing
from datetime import datetime, timezone
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest
from conftest import BINARY, Tfreach
from datasette_metadata import canned_queries, metadata_of
from raw_states import resource, state

QUERIES = canned_queries()
# Each managed object as {address, type, values}, from a raw state or from a plan.
OBJECTS = """
def objects: if .lineage then .resources[] | select(.mode == "managed") | . as $r | .instances[] |
    {address: ([$r.module // empty, $r.type, $r.name] | join(".")), key: .index_key, type: $r.type, values: .attributes}
    | .address += (if .key == null then "" else "[\\(.key | tojson)]" end)
  else .prior_state.values.root_module | recurse(.child_modules[]?) | .resources[]? | select(.mode == "managed") end;
"""


class Company:
    """A store of the company, and the files that it came from."""

    def __init__(self, folder, corpus, kind):
        self.root = corpus / "company"
        self.tfreach = Tfreach(BINARY, folder / "tfreach.db")
        self.files = self.root / kind
        source = ["--source", self.root / "repo"] if kind == "bucket" else []
        self.tfreach.ingest(self.files, *source, "--at", "2020-01-01")

    def jq(self, program, files=None):
        """The arrays that the program gives for each workspace's file, as tuples that start with the workspace."""
        files = files or self.files
        documents = {str(path.parent.relative_to(files)): json.loads(
            gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
            for path in [*files.rglob("*.tfstate"), *files.rglob("*.json.gz")]}
        done = subprocess.run(["jq", "-c", f"{OBJECTS} to_entries[] | [.key] + (.value | {program})"],
                              input=json.dumps(documents), capture_output=True, text=True, check=True)
        found = sorted((tuple(json.loads(line)) for line in done.stdout.splitlines()), key=str)
        assert found, program
        return found


def ask(tfreach, name, *columns, **parameters):
    flags = [word for pair in parameters.items() for word in ("-p", "=".join(pair))]
    rows = tfreach.sql(QUERIES[name]["sql"], *flags)
    return sorted((tuple(row[column] for column in columns or row) for row in rows), key=str)


@pytest.fixture(scope="module")
def plans(tmp_path_factory, corpus):
    return Company(tmp_path_factory.mktemp("plans"), corpus, "exports")


@pytest.fixture(scope="module")
def bucket(tmp_path_factory, corpus):
    return Company(tmp_path_factory.mktemp("bucket"), corpus, "bucket")


@pytest.fixture(params=["plans", "bucket"])
def company(request):
    return request.getfixturevalue(request.param)


def test_who_uses_a_module(plans, bucket):
    expected = plans.jq("""(.configuration.root_module.module_calls // {}) | to_entries[]
        | select(.value.source | contains("tf-labels")) | ["module." + .key, (.value.source | split("?ref=")[1])]""")
    columns = "workspace", "address", "version"
    assert ask(plans.tfreach, "who-uses-a-module", *columns, module="tf-labels") == expected
    # It is not installed in the checkout, so the modules that it calls are not known.
    assert ask(bucket.tfreach, "who-uses-a-module", *columns, module="tf-labels") == sorted(
        expected + [(workspace, None, None) for workspace, _, _ in expected], key=str)
    alarms = ask(bucket.tfreach, "who-uses-a-module", *columns, module="alarms")
    assert ("prod/monitoring", "terraform.source", None) in alarms


def test_provider_and_terraform_versions(plans):
    used = plans.jq(""".terraform_version as $v | .configuration.provider_config[]
        | select(.name != "terraform" and .module_address == null) | [$v, "hashicorp/" + .name, .version_constraint]""")
    assert ask(plans.tfreach, "provider-and-terraform-versions", "workspace", "terraform_version", "provider",
               "version_constraint") == sorted(set(used), key=str)
    for workspace, _, provider, version, _ in ask(plans.tfreach, "provider-and-terraform-versions"):
        with zipfile.ZipFile(plans.files / workspace / "tfplan") as saved:
            lock = saved.read(".terraform.lock.hcl").decode()
        assert re.search(rf'{provider}" {{\s*version\s*= "(.*)"', lock)[1] == version


def test_resources_by_account_region_and_owner(company):
    groups = ask(company.tfreach, "resources-by-account-region-and-owner")
    assert sum(count for *_, count in groups) == len(company.jq("objects | [.address]"))
    for column, program in enumerate(['.arn // "" | split(":")[4]', '.region', '.tags_all.Owner']):
        found = company.jq(f'objects | .values | {program} | select(. != null and . != "") | [.]')
        stated = Counter(value for _, value in found)
        counted = Counter()
        for group in groups:
            counted[group[column]] += group[3]
        # An object that does not state it itself may get it from its provider or its workspace.
        assert set(counted) - {None} == set(stated) and counted >= stated


def test_untagged_resources(company):
    assert ask(company.tfreach, "untagged-resources") == company.jq("""objects | select(.values | has("tags_all"))
        | select((.values.tags_all // {}) + (.values.tags // {}) == {}) | [.address, .type]""")


OPEN = """objects | .address as $a | .values
    | ((.ingress[]? | select(.cidr_blocks | index("0.0.0.0/0"))), select(.cidr_ipv4 == "0.0.0.0/0"))
    | [$a, .from_port, .to_port, "open"]"""


def test_groups_open_to_the_world(company):
    assert ask(company.tfreach, "security-groups-open-to-the-world") == company.jq(OPEN)


def test_unencrypted_volumes_and_databases(company):
    assert ask(company.tfreach, "unencrypted-volumes-and-databases") == company.jq("""objects | .address as $a | .values
        | paths(. == false) | select(last == "encrypted" or last == "storage_encrypted")
        | [$a, (map(if type == "number" then "[\\(.)]" else "." + . end) | add[1:]), "unencrypted"]""")


def test_outputs_that_nobody_reads(plans, bucket):
    source = "".join(path.read_text() for path in plans.root.glob("repo/stacks/*/*.tf"))
    read = set(re.findall(r"(?:local\.net|local\.data|\.outputs)\.(\w+)", source))
    by_run_cmd = "prod/app", "instance_ids"  # which the Terragrunt unit takes from the bucket
    expected = [(*output, "unknown: copied-value" if output == by_run_cmd else "unread")
                for output in bucket.jq(".outputs | keys[] | [.]") if output[1] not in read]
    for company in plans, bucket:
        assert ask(company.tfreach, "outputs-that-nobody-reads") == expected


def test_stateful_resources_with_no_prevent_destroy(company):
    # Only the database has it.
    assert ask(company.tfreach, "stateful-resources-with-no-prevent_destroy") == company.jq("""objects | select(.type |
        IN("aws_s3_bucket", "aws_ebs_volume", "aws_dynamodb_table", "aws_kms_key", "aws_cloudwatch_log_group"))
        | [.address, "unprotected"]""")


def test_the_second_night(plans, tfreach):
    plans.tfreach.run("backup", tfreach.db)
    night2 = plans.root / "exports-night2"
    tfreach.ingest(night2, "--at", datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ"))

    pending = '.resource_changes[] | select(.mode == "managed" and .change.actions != ["no-op"]) | [.address]'
    first, second = plans.jq(pending), plans.jq(pending, night2)
    replanned = {workspace for workspace, in plans.jq("[]", night2)}
    assert set(second) - set(first)
    assert ask(tfreach, "changes-pending-for-over-a-week", "workspace", "address") == [
        row for row in first if row[0] not in replanned or row in second]

    opened = ask(tfreach, "security-groups-open-to-the-world")
    assert [row for row in opened if row[0] in replanned] == plans.jq(OPEN, night2)
    assert ("prod/data", "aws_security_group.db", 5432, 5432, "open") in opened

    gone = plans.jq('.resource_drift[] | select(.change.actions == ["delete"]) | [.address, "delete"]', night2)
    drift = ask(tfreach, "last-nights-drift", "workspace", "address", "action")
    assert {*gone, ("prod/data", "aws_security_group.db", "update")} <= set(drift)
    same = "(.resource_drift // [])[] | [.address, (.change | tojson)]"
    new = {row[:2] for row in set(plans.jq(same, night2)) - set(plans.jq(same))}
    assert {row[:2] for row in drift if row[0] in replanned} <= new


def rule(port, **others):
    return {"from_port": port, "to_port": port, "cidr_blocks": [], "ipv6_cidr_blocks": [], **others}


SHAPES = state(
    resource("aws_security_group.inline", egress=[rule(0, cidr_blocks=["0.0.0.0/0"])], ingress=[
        rule(22, cidr_blocks=["10.0.0.0/8"]), rule(80, cidr_blocks=["10.0.0.0/8", "0.0.0.0/0"]),
        rule(443, ipv6_cidr_blocks=["::/0"])]),
    resource("aws_security_group.empty", ingress=[]),
    resource("aws_default_security_group.a", ingress=[rule(1, cidr_blocks=["0.0.0.0/0"])]),
    resource("aws_security_group_rule.in", **rule(2, type="ingress", cidr_blocks=None, ipv6_cidr_blocks=["::/0"])),
    resource("aws_security_group_rule.out", **rule(3, type="egress", cidr_blocks=["0.0.0.0/0"])),
    resource("aws_security_group_rule.peer", **rule(3, type="ingress", cidr_blocks=None)),
    resource("aws_security_group_rule.marked", ["cidr_blocks"], **rule(4, type="ingress", cidr_blocks=["10.1.0.0/16"])),
    resource("aws_vpc_security_group_ingress_rule.v6", cidr_ipv4=None, cidr_ipv6="::/0", from_port=None, to_port=None),
    resource("aws_vpc_security_group_ingress_rule.near", cidr_ipv4="10.0.0.0/16", cidr_ipv6=None),
    resource("aws_vpc_security_group_egress_rule.a", cidr_ipv4="0.0.0.0/0"),
    resource("aws_instance.a", root_block_device=[{"encrypted": True}],
             ebs_block_device=[{"encrypted": True}, {"encrypted": False}]),
    resource("aws_rds_cluster.a", storage_encrypted=False),
    resource("aws_db_instance.a", storage_encrypted=True),
    resource("aws_redshift_cluster.a", encrypted="false"),
    resource("aws_efs_file_system.a", encrypted=False),
    resource("aws_elasticache_replication_group.a", at_rest_encryption_enabled="true"))


def test_every_way_to_write_a_rule_or_a_disk(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": SHAPES}))
    assert ask(tfreach, "security-groups-open-to-the-world", "address", "to_port", "verdict") == [
        ("aws_default_security_group.a", 1, "open"), ("aws_security_group.inline", 443, "open"),
        ("aws_security_group.inline", 80, "open"), ("aws_security_group_rule.in", 2, "open"),
        ("aws_security_group_rule.marked", 4, "unknown"), ("aws_vpc_security_group_ingress_rule.v6", None, "open")]
    assert ask(tfreach, "unencrypted-volumes-and-databases", "address", "verdict") == [
        (f"aws_{name}.a", "unencrypted") for name in ("efs_file_system", "instance", "rds_cluster", "redshift_cluster")]


def test_nothing_reads_as_clean_without_settings_or_source(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": SHAPES}), "--no-settings")
    for name, count in {"security-groups-open-to-the-world": 9, "unencrypted-volumes-and-databases": 6,
                        "stateful-resources-with-no-prevent_destroy": 5}.items():
        assert [verdict[:7] for verdict, in ask(tfreach, name, "verdict")] == ["unknown"] * count
    assert ask(tfreach, "who-uses-a-module", "source", module="vpc") == [("unknown: no source or plan",)]


@pytest.mark.parametrize("name", [
    "resources-by-account-region-and-owner", "untagged-resources", "security-groups-open-to-the-world",
    "unencrypted-volumes-and-databases", "last-nights-drift", "stateful-resources-with-no-prevent_destroy",
    "changes-pending-for-over-a-week"])
def test_nothing_reads_as_clean_from_source_alone(name, tfreach, write):
    tfreach.ingest(write({"main.tf": 'resource "aws_ebs_volume" "a" {}'}))
    [row] = ask(tfreach, name)
    assert "unknown: no plan" in str(row)


def test_the_metadata_is_fresh(repository, estate_store):
    assert len(QUERIES) == (repository / "docs/cookbook.md").read_text().count("```sql")
    assert json.loads((repository / "docs/datasette.json").read_text()) == metadata_of(estate_store), "run scripts/docs"


def test_datasette_answers_each_query_as_tfreach_does(datasette, plans, repository, tmp_path):
    backup, address = tmp_path / "tfreach.db", str(tmp_path / "socket")
    plans.tfreach.run("backup", backup)
    values = {"module": "tf-labels", "tag": "Stack", "workspace": "prod/network", "address": "module.vpc.aws_vpc.this"}

    def get(path):
        with closing(HTTPConnection("localhost")) as connection:
            connection.sock = socket.socket(socket.AF_UNIX)
            connection.sock.connect(address)
            connection.request("GET", path)
            response = connection.getresponse()
            body = response.read().decode()
        assert response.status == 200, f"{path}: {body}"
        return body

    with subprocess.Popen([datasette, "--immutable", backup, "--metadata", repository / "docs/datasette.json",
                           "--setting", "sql_time_limit_ms", "20000", "--uds", address],
                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert any("Uvicorn running" in line for line in server.stderr)
            index = get("/tfreach")
            assert "/tfreach/module_calls" in index
            assert "/tfreach/node_history" not in index and "/tfreach/_node" not in index
            assert "tf-labels" in get("/tfreach/module_calls")
            for name, query in QUERIES.items():
                assert f'href="/tfreach/{name}"' in index
                given = {parameter: values[parameter] for parameter in query["params"]}
                rows = json.loads(get(f"/tfreach/{name}.json?{urlencode(given)}"))["rows"]
                assert sorted(map(tuple, rows), key=str) == ask(plans.tfreach, name, **given), name
        finally:
            server.terminate()
