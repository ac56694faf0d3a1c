"""scripts/export leaves an S3 bucket, its lock table and local states as they were."""
import hashlib
import json
import re
import uuid
from urllib.request import Request, urlopen

import pytest

from conftest import run_checked
from exported import FULL, ONE, exported, files, planned_input
from terraform_oracle.mock_cloud import moto_server

pytest_plugins = ["export_fixtures"]

STATE = json.dumps({
    "version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "one",
    "outputs": {"id": {"value": "shared", "type": "string"}},
    "resources": [{"mode": "managed", "type": "terraform_data", "name": "old",
                   "instances": [{"attributes": {"id": "1"}}],
                   "provider": 'provider["terraform.io/builtin/terraform"]'}]})


class Backend:
    """A bucket and a lock table of one name, in moto."""

    def __init__(self, url):
        self.url, self.name = url, f"states-{uuid.uuid4()}"
        self.request("s3", "PUT", f"/{self.name}")
        self.dynamodb("CreateTable", BillingMode="PAY_PER_REQUEST",
                      KeySchema=[{"AttributeName": "LockID", "KeyType": "HASH"}],
                      AttributeDefinitions=[{"AttributeName": "LockID", "AttributeType": "S"}])

    def request(self, service, method, path, body="", **headers):
        # moto tells the service by the scope of the signature, which it does not check.
        scope = f"AWS4-HMAC-SHA256 Credential=mock/20200101/us-east-1/{service}/aws4_request, Signature=0"
        headers = {"Authorization": scope, "Content-Type": "application/x-amz-json-1.0", **headers}
        with urlopen(Request(self.url + path, body.encode() or None, headers, method=method)) as response:
            return response.read()

    def dynamodb(self, action, **body):
        return self.request("dynamodb", "POST", "/", json.dumps({"TableName": self.name, **body}),
                            **{"X-Amz-Target": f"DynamoDB_20120810.{action}"})

    def put(self, key, with_digest=False):
        self.request("s3", "PUT", f"/{self.name}/{key}", STATE)
        if with_digest:
            self.dynamodb("PutItem", Item={"LockID": {"S": f"{self.name}/{key}-md5"},
                                           "Digest": {"S": hashlib.md5(STATE.encode()).hexdigest()}})

    def arguments(self, key):
        return f'''bucket = "{self.name}"
            key = "{key}"
            region = "us-east-1"
            dynamodb_table = "{self.name}"
            use_lockfile = true
            endpoints = {{ s3 = "{self.url}", dynamodb = "{self.url}" }}
            use_path_style = true
            skip_credentials_validation = true
            skip_requesting_account_id = true
            skip_metadata_api_check = true
            '''

    def block(self, key):
        return f'terraform {{\n  backend "s3" {{\n{self.arguments(key)}}}\n}}\n'

    def contents(self):
        listing = self.request("s3", "GET", f"/{self.name}").decode()
        objects = [self.request("s3", "GET", f"/{self.name}/{key}") for key in re.findall("<Key>(.*?)</Key>", listing)]
        return listing, objects, self.dynamodb("Scan")

    def __enter__(self):
        self.before = self.contents()
        self.request("s3", "POST", "/moto-api/recorder/reset-recording")
        self.request("s3", "POST", "/moto-api/recorder/start-recording")

    def __exit__(self, *_):
        """A lock that was taken and released shows only in the requests."""
        self.request("s3", "POST", "/moto-api/recorder/stop-recording")
        recording = self.request("s3", "GET", "/moto-api/recorder/download-recording")
        assert self.contents() == self.before
        self.actions = {request["headers"].get("X-Amz-Target", request["method"]).rpartition(".")[2]
                        for request in map(json.loads, recording.splitlines()) if "/moto-api/" not in request["url"]}
        assert self.actions <= {"GET", "HEAD", "GetItem"}


@pytest.fixture(scope="module")
def url(moto, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MOTO_RECORDER_FILEPATH", str(tmp_path_factory.mktemp("moto") / "requests"))
        with moto_server(moto) as address:
            for name, value in {"AWS_ENDPOINT_URL": address, "AWS_ACCESS_KEY_ID": "mock",
                                "AWS_SECRET_ACCESS_KEY": "mock"}.items():
                patch.setenv(name, value)
            yield address


@pytest.fixture
def s3(url):
    return Backend(url)


def test_the_bucket_and_the_lock_table_stay_the_same(program, s3, export, write, out):
    s3.put("net", with_digest=True)
    s3.put("env:/is/net")
    tree = write({"net/main.tf": s3.block("net") + ONE, "never-applied/main.tf": s3.block("new") + ONE})
    with s3:
        export(tree, "--terraform", program)
    assert {"GET", "GetItem"} <= s3.actions
    assert files(out) == exported("net", "net@is", "never-applied")


def test_a_workspace_keeps_its_history_from_the_bucket_to_states_to_plans(terraform, s3, export, tfreach, write, out):
    s3.put("net/terraform.tfstate")
    tree = write({"stacks/net/main.tf": s3.block("net/terraform.tfstate") + 'resource "terraform_data" "old" {}'})
    tfreach.ingest(write({"net/terraform.tfstate": STATE}, "bucket"), "--source", tree, "--at", "2024-01-01")
    with s3:
        export(tree, "--terraform", terraform, "--state-only")
        assert "renamed from net" in tfreach.ingest(out, "--source", tree, "--at", "2024-01-02").stderr
        export(tree, "--terraform", terraform, "--no-graph")
    tfreach.ingest(out, "--source", tree)
    assert tfreach.sql("SELECT workspace FROM captures") == [{"workspace": "stacks/net"}] * 3


def test_a_workspace_that_is_gone_is_not_created(program, s3, export, write, out, monkeypatch):
    s3.put("env:/prod/net")
    tree = write({"net/main.tf": s3.block("net") + ONE, "net/.terraform/environment": "gone",
                  "local/main.tf": ONE, "local/.terraform/environment": "gone"})
    with s3:
        export(tree, "--terraform", program)
        monkeypatch.setenv("TF_WORKSPACE", "gone")
        assert "has the workspace gone" in export(tree, "--terraform", program, code=1).stderr
    assert files(out) == exported("local", "net@prod")
    assert not (tree / "local/terraform.tfstate.d").exists()
    assert (tree / "net/.terraform/environment").read_text() == "gone"


def test_a_workspace_deleted_during_the_export_is_not_created(terraform, stand_in, export, write):
    tree = write({"main.tf": ONE, "terraform.tfstate.d/a/.keep": "", "terraform.tfstate.d/b/.keep": ""})
    deleting = stand_in(f'[ "$1 $TF_WORKSPACE" = "plan a" ] && rm -r terraform.tfstate.d/b\nexec "{terraform}" "$@"')
    assert "failed tree@b: plan: the workspace b does not exist" in export(tree, "--terraform", deleting, code=1).stderr
    assert not (tree / "terraform.tfstate.d/b").exists()


@pytest.mark.parametrize("copied_before", [False, True])
def test_a_local_state_is_neither_migrated_nor_emptied(copied_before, program, s3, export, write, monkeypatch):
    if copied_before:
        s3.put("net")
    else:
        monkeypatch.setenv("TF_CLI_ARGS_init", "-force-copy")
    tree = write({"main.tf": s3.block("net") + ONE, "terraform.tfstate": STATE})
    with s3:
        done = export(tree, "--terraform", program, code=1)
    assert (tree / "terraform.tfstate").read_text() == STATE
    assert "init would migrate terraform.tfstate to the s3 backend" in done.stderr


def test_the_environment_cannot_move_a_state_to_a_changed_backend(terraform, s3, export, write, monkeypatch):
    s3.put("old")
    tree = write({"main.tf": s3.block("old") + ONE})
    run_checked([terraform, "init"], cwd=tree)
    write({"main.tf": s3.block("new") + ONE})
    monkeypatch.setenv("TF_CLI_ARGS_init", "-migrate-state --force-copy")
    with s3:
        assert "Backend configuration changed" in export(tree, "--terraform", terraform, code=1).stderr


def unit(s3, key):
    return f'''remote_state {{
          backend  = "s3"
          generate = {{ path = "backend.tf", if_exists = "overwrite" }}
          config   = {{\n{s3.arguments(key)}}}
        }}\n'''


def test_terragrunt_creates_no_workspace_in_a_dependency(terraform, terragrunt, s3, export, write, out, monkeypatch):
    s3.put("net")
    s3.put("env:/prod/app")
    tree = write({
        "net/terragrunt.hcl": unit(s3, "net"), "net/main.tf": 'output "id" { value = "shared" }',
        "app/terragrunt.hcl": unit(s3, "app") + 'dependency "net" { config_path = "../net" }\n'
                                                "inputs = { id = dependency.net.outputs.id }",
        "app/main.tf": 'variable "id" {}\nresource "terraform_data" "a" { input = var.id }'})
    monkeypatch.setenv("TG_BACKEND_BOOTSTRAP", "true")
    with s3:
        export(tree, "--terragrunt", "--terraform", terraform, "--workspace", "prod")
    assert planned_input(out / "app@prod") == "shared"


def test_a_unit_cannot_make_terragrunt_lock_or_create(terraform, terragrunt, s3, export, write, out):
    def with_extra(key, extra):
        return unit(s3, key) + f'terraform {{\n  extra_arguments "e" {{\n    commands = ["plan"]\n    {extra}\n  }}\n}}'

    tree = write({"locks/terragrunt.hcl": with_extra("locks", 'arguments = ["-lock=true"]'), "locks/main.tf": ONE,
                  "selects/terragrunt.hcl": with_extra("selects", 'env_vars = { TF_WORKSPACE = "new" }'),
                  "selects/main.tf": ONE})
    with s3:
        done = export(tree, "--terragrunt", "--terraform", terraform, code=1)
    assert "selects: plan: the workspace new does not exist" in done.stderr
    assert files(out / "locks") == FULL
