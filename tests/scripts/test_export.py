"""scripts/export, with real Terraform and OpenTofu."""
import fcntl
import json
import os
import signal
import subprocess
import zipfile

import pytest

from exported import ONE, exported, files, plan, planned_input

pytest_plugins = ["export_fixtures"]

CYCLE = '''resource "terraform_data" "a" { input = module.relay.out }
module "relay" {
  source = "../relay"
  in     = terraform_data.a.id
}
'''
RELAY = 'variable "in" {}\noutput "out" { value = var.in }\n'


def test_each_root_gets_a_private_plan_graph_and_saved_plan(program, export, write, out):
    tree = write({"a/main.tf": ONE, "a/nested dir/main.tf": ONE + 'provider "terraform" {}\n'})
    export(tree, "--terraform", program)
    assert files(out) == exported("a", "a/nested dir")
    assert planned_input(out / "a") == "default"
    assert "[root] terraform_data.one" in (out / "a/graph.dot").read_text()
    assert zipfile.ZipFile(out / "a/tfplan").read("tfconfig/m-/main.tf").decode() == ONE
    for path in [out, out / "a", *(out / "a").rglob("*")]:
        assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600), path


def test_terragrunt_units_are_planned_with_their_inputs(terraform, terragrunt, export, tfreach, write, out):
    unit = 'terraform { source = "../../modules/relay" }\n'
    tree = write({
        "modules/relay/main.tf": RELAY + 'resource "terraform_data" "one" { input = var.in }\n',
        "live/terragrunt.hcl": "",
        "live/net/terragrunt.hcl": unit + 'inputs = { in = "given" }\n',
        "live/app/terragrunt.hcl": unit + 'inputs = { in = "also" }\ndependencies { paths = ["../net"] }\n',
        "live/broken/terragrunt.hcl": unit})
    done = export(tree / "live", "--terragrunt", "--terraform", terraform, code=1)
    assert "broken: plan: No value for required variable" in done.stderr
    assert [file for file in files(out) if "broken" not in file] == [*exported("app", "net"), "terragrunt.dot"]
    assert (planned_input(out / "app"), planned_input(out / "net")) == ("also", "given")
    tfreach.ingest(out)
    assert tfreach.sql("SELECT dependent, dependency FROM workspace_edges") == [
        {"dependent": "app", "dependency": "net"}]


STACKS = {
    "catalog/unit/terragrunt.hcl": "",
    "catalog/unit/main.tf": ONE,
    "catalog/stack/terragrunt.stack.hcl": 'unit "db" {\n  source = "${find_in_parent_folders("catalog")}/unit"\n'
                                          '  path = "db"\n}',
    "prod/terragrunt.stack.hcl": 'unit "app" {\n  source = "../catalog/unit"\n  path = "app"\n}\n'
                                 'stack "data" {\n  source = "../catalog/stack"\n  path = "data"\n}'}


def test_terragrunt_stacks_are_generated_and_their_units_exported(terraform, terragrunt, export, tfreach, write, out):
    tree, options = write(STACKS), ["--terragrunt", "--terraform", terraform]
    assert "prod: the stack is not generated" in export(tree, *options, "--list").stderr
    assert "failed prod: the stack is not generated" in export(tree, *options, "--no-init", code=1).stderr
    assert not (tree / "prod/.terragrunt-stack").exists()

    assert "catalog/unit is passed over" in export(tree, *options).stderr
    names = ["prod/.terragrunt-stack/app", "prod/.terragrunt-stack/data/.terragrunt-stack/db"]
    assert files(out) == [*exported(*names), "terragrunt.dot"]
    assert export(tree, *options, "--list").stdout.split() == names
    tfreach.ingest(out)
    assert sorted(row["workspace"] for row in tfreach.sql("SELECT workspace FROM workspaces")) == names


def test_a_stack_that_cannot_be_generated_fails(terraform, terragrunt, export, write):
    tree = write({"prod/terragrunt.stack.hcl": 'unit "app" {\n  source = "../missing"\n  path = "app"\n}'})
    assert "failed prod: stack: " in export(tree, "--terragrunt", "--terraform", terraform, code=1).stderr


def test_child_modules_are_not_roots(export, write):
    tree = write({
        "app/main.tf": '''module "a" { source = "../lib/a" }
            module "b" {
              name   = "${format("}%s", "x")}"
              tags   = { source = "../in-a-map" }
              text   = <<-EOT
                }
              EOT
              source = "./b"
            }
            module "also_a_root" { source = "../stateful" }
            # module "c" { source = "../in-a-comment" }
            resource "x" "y" { source = "../in-a-resource" }''',
        "json/main.tf.json": {"module": {"c": {"source": "../lib/c"}}},
        "stateful/main.tf": 'terraform {\n  backend "local" {}\n}',
        "modules/deployed/main.tofu": 'terraform {\n  cloud {}\n}',
        "broken/main.tf.json": "{",
        **dict.fromkeys((f"{name}/main.tf" for name in [
            "app/b", "lib/a", "lib/c", "modules/unused", "app/.terraform/modules/x", "sandbox/x",
            "in-a-map", "in-a-comment", "in-a-resource"]), ONE)})
    assert export(tree, "--list", "--exclude", "sandbox/*").stdout.split() == [
        "app", "broken", "in-a-comment", "in-a-map", "in-a-resource", "json", "modules/deployed", "stateful"]


def test_helpers_of_tests_and_components_of_stacks_are_not_roots(export, write):
    def run(source):
        return f'run "r" {{\n  module {{\n    source = "{source}"\n  }}\n}}\n'

    tree = write({
        "app/tests/a.tftest.hcl": run("./tests/setup") + run("./") + run("./deployed"),
        "app/b.tofutest.hcl": 'run "r" { module { source = "../fixtures/b" } }',
        "app/tests/deep/c.tftest.json": {"run": {"r": {"module": {"source": "./c"}}}},
        "app/tests/d.tftest.hcl": 'run "r" {\n  variables {\n    source = "../a-variable"\n  }\n}',
        "app/deployed/main.tf": 'terraform {\n  backend "local" {}\n}',
        "app/versions.tf": 'module "m" { source = "./releases/${var.release}" }',
        "stack/main.tfcomponent.hcl": 'component "net" { source = "./net" }\nremoved { source = "./old" }',
        "beta/main.tfstack.hcl": 'component "db" {\n  source = "../db"\n}',
        **dict.fromkeys((f"{name}/main.tf" for name in [
            "app", "app/tests/setup", "fixtures/b", "app/c", "app/releases/v1", "a-variable", "stack/net",
            "stack/old", "db"]), ONE)})
    done = export(tree, "--list")
    assert done.stdout.split() == ["a-variable", "app", "app/deployed"]
    assert "passed over Terraform Stacks: beta" in done.stderr


def test_no_graph_runs_no_graph(terraform, stand_in, export, write, out):
    export(write({"a/main.tf": ONE}), "--no-graph",
           "--terraform", stand_in(f'[ "$1" != graph ] && exec "{terraform}" "$@"'))
    assert files(out) == ["a/plan.json", "a/tfplan"]


@pytest.mark.parametrize("through_terragrunt", [False, True])
def test_an_encrypted_plan_comes_with_its_source(through_terragrunt, tofu, export, tfreach, write, out):
    unit = {"live/net/terragrunt.hcl": 'terraform { source = "../../net" }'} if through_terragrunt else {}
    tree = write({**unit, "net/main.tf": '''terraform {
          encryption {
            key_provider "pbkdf2" "k" {
              passphrase = "only-a-test-passphrase"
              iterations = 200000
            }
            method "aes_gcm" "m" { keys = key_provider.pbkdf2.k }
            plan { method = method.aes_gcm.m }
          }
        }
        module "kept" { source = "./kept" }''',
                  "net/kept/main.tf": 'resource "terraform_data" "a" {\n  lifecycle { prevent_destroy = true }\n}'})
    export(*([tree / "live", "--terragrunt"] if through_terragrunt else [tree]), "--terraform", tofu)
    tfreach.ingest(out)
    assert "prevent_destroy" in tfreach.run("blast", "net:module.kept.terraform_data.a", code=None).stdout


def test_a_failure_is_named_last_and_nothing_stale_stays(terraform, export, write, out):
    tree = write({"bad/main.tf": ONE, "good/main.tf": ONE, "gone/main.tf": ONE})
    export(tree, "--terraform", terraform)
    (out / "notes.txt").write_text("mine")
    (tree / "gone/main.tf").unlink()
    write({"bad/main.tf": 'locals { password = "CANARY" oops }'})
    done = export(tree, "--terraform", terraform, code=1)
    assert files(out) == [*exported("good"), "notes.txt"]
    assert done.stderr.splitlines()[-1].startswith("  failed bad: init: ")
    assert "CANARY" not in done.stderr
    assert "CANARY" in (out / ".terraform/tfreach-export/logs/bad.log").read_text()


def test_an_errored_plan_is_kept_and_reported(program, export, write, out):
    tree = write({"main.tf": '''variable "ready" { default = false }
        resource "terraform_data" "a" {
          lifecycle {
            precondition {
              condition     = var.ready
              error_message = "Not ready."
            }
          }
        }'''})
    done = export(tree, "--terraform", program, code=1)
    assert "partial tree: plan: Resource precondition failed" in done.stderr
    assert plan(out / "tree")["errored"] is True


def test_a_cycle_gives_the_state_and_the_source(program, applied, export, write, out):
    applied({"main.tf": ONE}, name="tree/app", program=program)
    tree = write({"app/cycle.tf": CYCLE, "relay/main.tf": RELAY})
    assert "partial app: plan: Cycle: " in export(tree, "--terraform", program, code=1).stderr
    graph = ["graph.dot"] if program.endswith("terraform") else []
    assert files(out / "app") == ["cycle.tf", *graph, "main.tf", "state.json"]
    assert "terraform_data.one" in (out / "app/state.json").read_text()
    modules = json.loads((out / "app/.terraform/modules/modules.json").read_text())["Modules"]
    assert [(out / "app" / module["Dir"] / "main.tf").read_text() for module in modules if module["Key"]] == [RELAY]


def test_cli_workspaces_get_their_own_arguments(program, export, write, out):
    tree = write({"app/main.tf": 'variable "size" {}\nresource "terraform_data" "a" { input = var.size }',
                  "app/prod.tfvars": 'size = "large"', "app/test.tfvars": 'size = "small"'})
    for name in ("prod", "test"):
        subprocess.run([program, "workspace", "new", name], cwd=tree / "app", check=True, capture_output=True)
    export(tree, "--terraform", program, "--", "-var-file={workspace}.tfvars")
    assert files(out) == exported("app@prod", "app@test")
    assert [planned_input(out / name) for name in ("app@prod", "app@test")] == ["large", "small"]
    assert (tree / "app/.terraform/environment").read_text() == "test"

    assert "has the workspace typo" in export(tree, "--terraform", program, "--workspace", "typo", code=1).stderr
    assert files(out) == exported("app@prod", "app@test")
    export(tree, "--terraform", program, "--workspace", "prod", "--", "-var", "size=any")
    assert files(out) == exported("app@prod")


def test_a_default_workspace_in_use_is_exported_beside_the_others(terraform, applied, export, out):
    workspace = applied({"main.tf": ONE})
    workspace.terraform("workspace", "new", "prod")
    export(workspace.dir, "--terraform", terraform)
    assert [planned_input(out / name) for name in ("workspace", "workspace@prod")] == ["default", "prod"]


def test_a_locked_state_is_exported(program, applied, export, out):
    workspace = applied({"main.tf": ONE}, program=program)
    with (workspace.dir / "terraform.tfstate").open("r+") as state:
        fcntl.lockf(state, fcntl.LOCK_EX)
        assert "state lock" in workspace.terraform("plan", code=1).stderr
        export(workspace.dir, "--terraform", program)
    assert files(out) == exported("workspace")


@pytest.fixture
def stuck(terraform, write, tmp_path):
    """A tree, and a Terraform that writes its process id to a pipe and hangs when asked for the graph of `b`."""
    os.mkfifo(tmp_path / "pipe")
    tree = write({"a/main.tf": ONE, "b/main.tf": ONE, "wrapper": f'''#!/bin/sh
        if [ "$1 $(basename "$(pwd -P)")" = "graph b" ]; then echo $$ > "{tmp_path}/pipe"; exec sleep 600; fi
        exec "{terraform}" "$@"'''})
    (tree / "wrapper").chmod(0o700)
    return [tree, "--terraform", tree / "wrapper", "--jobs", "1"]


def test_an_interrupted_run_publishes_only_whole_exports(stuck, command, export, out, tmp_path):
    with subprocess.Popen([*command, *stuck], stderr=subprocess.PIPE, text=True) as run:
        hung = int((tmp_path / "pipe").read_text())
        during, second = files(out), export(*stuck, code=1)
        run.send_signal(signal.SIGTERM)
        assert "failed b: interrupted" in run.communicate()[1]
    assert during == []
    assert "another export is writing" in second.stderr
    assert files(out) == exported("a")
    with pytest.raises(ProcessLookupError):
        os.kill(hung, 0)


def test_a_command_past_the_timeout_fails_its_workspace(export, write, out):
    tree = write({"main.tf": ONE, "hang": "#!/bin/sh\nsleep 600"})
    (tree / "hang").chmod(0o700)
    done = export(tree, "--terraform", tree / "hang", "--timeout", "0.1", code=1)
    assert "failed tree: init did not end within --timeout" in done.stderr
    assert files(out) == []


def test_files_that_it_did_not_write_are_never_replaced(terraform, export, write, out):
    write({"app/precious.txt": "mine"}, root="out")
    assert "is not an earlier export" in export(write({"app/main.tf": ONE}), "--terraform", terraform, code=1).stderr
    assert files(out) == ["app/precious.txt"]


@pytest.mark.parametrize("args, code, message", [
    (["--", "-lock=true"], 2, "-lock cannot be passed"),
    (["--", "--generate-config-out", "new.tf"], 2, "-generate-config-out cannot be passed to plan"),
    (["--init-arg=-migrate-state"], 2, "-migrate-state cannot be passed to init"),
    (["--init-arg=--force-copy=true"], 2, "-force-copy cannot be passed to init"),
    (["--terraform", "no-such-program"], 1, "no-such-program was not found"),
    (["--exclude", "*"], 1, "there is no root module"),
    (["--jobs", "0"], 2, "at least 1")])
def test_bad_usage_is_refused(export, write, args, code, message):
    assert message in export(write({"main.tf": ONE}), *args, code=code).stderr
