"""scripts/export, with real Terraform and OpenTofu."""
import fcntl
import json
import os
import signal
import subprocess
import sys
import zipfile

import pytest

ONE = 'resource "terraform_data" "one" { input = terraform.workspace }\n'
CYCLE = '''resource "terraform_data" "a" { input = module.relay.out }
module "relay" {
  source = "../relay"
  in     = terraform_data.a.id
}
'''
RELAY = 'variable "in" {}\noutput "out" { value = var.in }\n'
FULL = ["graph.dot", "plan.json", "tfplan"]


@pytest.fixture(params=["terraform", "tofu"])
def program(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def command(repository, out):
    return [sys.executable, repository / "scripts/export", "--out", out]


@pytest.fixture
def export(command):
    def run(tree, *args, code=0):
        done = subprocess.run([*command, tree, *args], capture_output=True, text=True)
        assert done.returncode == code, done.stderr
        return done

    return run


def files(folder):
    """What ingest would find."""
    found = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return sorted(str(path) for path in found if ".terraform" not in path.parts)


def exported(*names):
    return sorted(f"{name}/{file}" for name in names for file in FULL)


def plan(folder):
    return json.loads((folder / "plan.json").read_text())


def planned_input(folder):
    return plan(folder)["resource_changes"][0]["change"]["after"]["input"]


def test_each_root_gets_a_private_plan_graph_and_saved_plan(program, export, write, out):
    tree = write({"a/main.tf": ONE, "a/nested dir/main.tf": ONE})
    export(tree, "--terraform", program)
    assert files(out) == exported("a", "a/nested dir")
    assert planned_input(out / "a") == "default"
    assert "[root] terraform_data.one" in (out / "a/graph.dot").read_text()
    assert zipfile.ZipFile(out / "a/tfplan").read("tfconfig/m-/main.tf").decode() == ONE
    for path in [out, out / "a", *(out / "a").rglob("*")]:
        assert path.stat().st_mode & 0o777 == (0o700 if path.is_dir() else 0o600), path


def test_terragrunt_units_are_planned_with_their_inputs(terraform, terragrunt, export, tfreach, write, out,
                                                        monkeypatch):
    monkeypatch.setenv("PATH", f"{os.path.dirname(terragrunt)}:{os.environ['PATH']}")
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
    (["--terraform", "no-such-program"], 1, "no-such-program was not found"),
    (["--exclude", "*"], 1, "there is no root module"),
    (["--jobs", "0"], 2, "at least 1")])
def test_bad_usage_is_refused(export, write, args, code, message):
    assert message in export(write({"main.tf": ONE}), *args, code=code).stderr
