"""The files that a configuration reads decide its flows, and stay out of the store."""
import shutil
import subprocess

import pytest
from stored import is_analysed, stored_bytes

MAIN = '''
resource "terraform_data" "subnet" { count = 2 }
module "vm" {
  source  = "./vm"
  subnets = terraform_data.subnet[*].id
}
resource "terraform_data" "service" {
  for_each = fileset(path.module, "services/*.yaml")
  input    = upper(terraform_data.subnet[yamldecode(file(each.key)).subnet].id)
}
'''
VM = '''
variable "subnets" {}
resource "terraform_data" "this" {
  input = md5(templatefile("${path.module}/init.tpl", { unused = var.subnets[0], used = var.subnets[1] }))
}
'''
FILES = {"main.tf": MAIN, "vm/main.tf": VM, "vm/init.tpl": "CANARY-template ${used}", "notes.txt": "not needed",
         "services/a.yaml": "subnet: 0\nnote: CANARY-yaml\n", "services/b.yaml": "subnet: 1\n"}
A, B = (f'terraform_data.service["services/{name}.yaml"]' for name in "ab")
EXACT = [{A: "certain"}, {B: "certain", "module.vm.terraform_data.this": "certain"}]


@pytest.fixture
def workspace(applied):
    return applied(FILES)


def readers(tfreach):
    return [{effect["address"]: effect["certainty"] for effect in tfreach.json("blast", subnet)["effects"]
             if effect["address"] != subnet} for subnet in ("terraform_data.subnet[0]", "terraform_data.subnet[1]")]


def test_files_make_flows_exact_and_reach_no_store(tfreach, workspace):
    for at in ("2020-01-01", "2020-01-02"):  # From the directory, and then from the saved plan.
        assert tfreach.json("ingest", workspace.dir, "--values", "--at", at)["workspaces"][0]["warnings"] == []
        assert readers(tfreach) == EXACT
        workspace.export()
    assert b"CANARY" not in stored_bytes(tfreach)


def test_a_night_on_which_only_a_data_file_changed_is_analysed(tfreach, workspace):
    tfreach.ingest(workspace.dir)
    (workspace.dir / "notes.txt").write_text("edited")
    assert not is_analysed(tfreach, workspace.dir)
    for name in ("services/a.yaml", "services/new.yaml"):
        (workspace.dir / name).write_text("subnet: 1\n")
        assert is_analysed(tfreach, workspace.dir)
        assert not is_analysed(tfreach, workspace.dir)


def test_a_file_outside_the_checkout_is_named_and_loses_no_effect(tfreach, workspace, tmp_path):
    (workspace.dir / "vm/init.tpl").rename(tmp_path / "init.tpl")
    (workspace.dir / "vm/init.tpl").symlink_to(tmp_path / "init.tpl")
    warning, = tfreach.json("ingest", workspace.dir)["workspaces"][0]["warnings"]
    assert warning.startswith("vm/main.tf:3: module.vm.terraform_data.this reads vm/init.tpl, which ")
    assert readers(tfreach)[1]["module.vm.terraform_data.this"] == "possible"


@pytest.mark.parametrize("plan_arguments", [[], ["--", "-no-such-flag"]], ids=["saved plan", "state and source"])
def test_an_export_brings_the_files_along(tfreach, workspace, repository, tmp_path, plan_arguments):
    out = tmp_path / "out"
    subprocess.run([repository / "scripts/export", workspace.dir, "--out", out, *plan_arguments], capture_output=True)
    shutil.rmtree(workspace.dir)
    copy, = out.glob("*/.terraform/checkout")
    assert sorted(str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file()) == [
        "services/a.yaml", "services/b.yaml", "vm/init.tpl"]
    assert tfreach.json("ingest", out)["workspaces"][0]["warnings"] == []
    assert readers(tfreach) == EXACT
