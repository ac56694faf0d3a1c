"""scripts/export on a checkout with a shared root, a plain root and Terragrunt units: plans, states and modules."""
import json
import shutil

import pytest

from conftest import run_checked
from exported import ONE, exported, files, planned_input

pytest_plugins = ["export_fixtures"]

SHARED = {
    "stacks/app/main.tf": 'terraform {\n  backend "local" {}\n}\nvariable "env" {}\n'
                          'resource "terraform_data" "a" { input = var.env }',
    **{f"stacks/app/envs/{env}.tfvars": f'env = "{env}"' for env in ("prod", "test")},
    **{f"stacks/app/envs/{env}.backend.hcl": f'path = "../../states/{env}/app/terraform.tfstate"'
       for env in ("prod", "test")},
    "tfreach.hcl": "".join(f'''workspace "{env}/app" {{
          root           = "stacks/app"
          state          = "{env}/app/terraform.tfstate"
          backend_config = ["envs/{env}.backend.hcl"]
          var_files      = ["envs/{env}.tfvars"]
        }}\n''' for env in ("prod", "test"))}
NEEDS_PROVIDER = 'resource "absent_thing" "a" {}\n'
LOCK = 'provider "registry.terraform.io/hashicorp/absent" { version = "1.0.0" }\n'


def state(lineage):
    return {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": lineage,
            "outputs": {"id": {"value": lineage, "type": "string"}},
            "resources": [{"mode": "managed", "type": "absent_thing", "name": "a",
                           "provider": 'provider["registry.terraform.io/hashicorp/absent"]',
                           "instances": [{"attributes": {"id": lineage}}]}]}


def lineage(folder):
    return json.loads((folder / "terraform.tfstate").read_text())["lineage"]


def contents(folder):
    return {name: (folder / name).read_bytes() for name in files(folder)}


def test_one_run_covers_shared_roots_plain_roots_and_units(terraform, terragrunt, export, write, out):
    tree = write({**SHARED, "plain/main.tf": ONE, "live/unit/terragrunt.hcl": "", "live/unit/main.tf": ONE})
    run_checked([terraform, "init", "-backend-config=envs/test.backend.hcl"], cwd=tree / "stacks/app")
    selected = (tree / "stacks/app/.terraform/terraform.tfstate").read_text()
    export(tree, "--terraform", terraform, "--jobs", "4")
    assert files(out) == [*exported("live/unit", "plain", "prod/app"), "terragrunt.dot", *exported("test/app")]
    assert [planned_input(out / env / "app") for env in ("prod", "test")] == ["prod", "test"]
    assert (tree / "stacks/app/.terraform/terraform.tfstate").read_text() == selected


@pytest.mark.parametrize("arguments, names", [
    ([], ["live", "prod/app", "test/app"]),
    (["--terragrunt"], ["live"]),
    (["--exclude", "test/*"], ["live", "prod/app"]),
    (["--exclude", "stacks/*"], ["live"]),
    (["--no-init"], ["live", "stacks/app"]),
    (["--init-arg=-backend-config=envs/prod.backend.hcl"], ["live", "stacks/app"])])
def test_the_options_choose_the_workspaces_and_their_names(arguments, names, export, write):
    tree = write({**SHARED, "live/terragrunt.hcl": "", "live/main.tf": ONE})
    assert export(tree, "--list", *arguments).stdout.split() == names


def test_no_state_is_planned_with_the_variables_of_another(terraform, export, write, out):
    tree = write({**SHARED, "stacks/app/envs/test.backend.hcl": SHARED["stacks/app/envs/prod.backend.hcl"]})
    assert "its backend's settings are those of prod/app" in export(tree, "--terraform", terraform, code=1).stderr
    assert files(out) == []


def test_states_are_pulled_with_no_provider(program, export, tfreach, write, out):
    tree = write({**SHARED, "stacks/app/thing.tf": NEEDS_PROVIDER, "stacks/app/.terraform.lock.hcl": LOCK,
                  "states/prod/app/terraform.tfstate": state("prod"),
                  "plain/main.tf.json": {"terraform": {"backend": {"local": {"path": "own.state"}}},
                                         "resource": {"absent_thing": {"a": {}}},
                                         "module": {"m": {"source": "../module"}}},
                  "plain/own.state": state("plain"), "module/main.tf": NEEDS_PROVIDER,
                  "plain/terraform.tfstate.d/blue/.keep": ""})
    before = contents(tree)
    assert "skipped test/app: it has no state" in export(tree, "--terraform", program, "--state-only").stderr
    assert [lineage(out / name) for name in ("plain", "prod/app")] == ["plain", "prod"]
    assert contents(tree) == before
    assert not list(tree.rglob("providers"))
    assert (out / "plain/.terraform/modules/m/main.tf").read_text() == NEEDS_PROVIDER
    tfreach.ingest(out)
    assert tfreach.sql("SELECT workspace FROM workspaces ORDER BY 1") == [
        {"workspace": "plain"}, {"workspace": "prod/app"}]


def units(source):
    backend = '''remote_state {
          backend  = "local"
          generate = { path = "backend.tf", if_exists = "overwrite" }
          config   = { path = "${get_terragrunt_dir()}/own.state" }
        }\n'''
    unit = backend + f'terraform {{ source = "{source}" }}\n'
    return {"net/terragrunt.hcl": unit, "app/terragrunt.hcl": unit + 'dependency "net" { config_path = "../net" }\n'
                                                                     "inputs = { id = dependency.net.outputs.id }"}


def test_the_states_of_units_are_pulled_with_no_provider(terraform, terragrunt, export, write, out):
    tree = write({**units("../modules/thing"), "modules/thing/main.tf": NEEDS_PROVIDER,
                  "net/own.state": state("net"), "app/own.state": state("app")})
    export(tree, "--terraform", terraform, "--state-only")
    assert [lineage(out / name) for name in ("app", "net")] == ["app", "net"]
    assert (out / "app/main.tf").read_text() == NEEDS_PROVIDER


def test_modules_are_installed_with_no_backend_and_no_provider(terraform, terragrunt, stand_in, export, write, out):
    archive = shutil.make_archive(write({}, "archives") / "m", "zip", write({"main.tf": NEEDS_PROVIDER}, "remote"))
    call = f'module "m" {{ source = "file::{archive}" }}\n'
    tree = write({**units("../modules/thing"), "modules/thing/main.tf": call + 'variable "id" {}',
                  "plain/main.tf": call + 'terraform {\n  backend "local" {}\n}'})
    only_get = stand_in(f'case $1 in get | *version) exec "{terraform}" "$@" ;; esac\nexit 1')
    assert "3 of 3 workspaces have their modules" in export(tree, "--terraform", only_get, "--modules").stderr
    installed = [path.relative_to(tree).parts[:2] for path in sorted(tree.rglob(".terraform/modules/m/main.tf"))]
    assert installed == [("app", ".terragrunt-cache"), ("net", ".terragrunt-cache"), ("plain", ".terraform")]
    assert not out.exists()


def test_earlier_exports_in_the_checkout_change_no_name(export, write):
    root = 'terraform {\n  backend "s3" {\n    bucket = "b"\n    key = "prod/app/terraform.tfstate"\n  }\n}'
    tree = write({"app/main.tf": 'terraform {\n  backend "s3" {}\n}',
                  "app/prod.backend.hcl": 'bucket = "b"\nkey = "prod/app/terraform.tfstate"',
                  "states/prod/app/main.tf": root, "states/.terraform/tfreach-export/lock": ""})
    assert export(tree, "--list").stdout == "prod/app\n"


def test_a_missing_binary_is_named(export, write, monkeypatch):
    monkeypatch.setenv("TFREACH_BINARY", "no-such-program")
    assert "TFREACH_BINARY is no-such-program" in export(write({"main.tf": ONE}), code=1).stderr


def test_a_fault_in_the_checkouts_settings_is_passed_on(export, write):
    assert "tfreach.hcl:1" in export(write({"main.tf": ONE, "tfreach.hcl": "workspace {"}), "--list", code=1).stderr
