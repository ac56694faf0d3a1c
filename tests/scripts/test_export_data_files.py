"""Which data files and var files an export copies."""
import json

from terraform_export import data_files
from terraform_export.source_copy import var_files


def copied(tree, tmp_path):
    data_files.copy_data_files(tree / "app", {"": "."}, [], tmp_path / "out")
    copy = tmp_path / "out" / data_files.COPY
    return sorted(str(path.relative_to(copy)) for path in copy.rglob("*") if path.is_file())


def test_what_a_string_could_name_is_copied_and_the_rest_is_listed(write, tmp_path):
    tree = write({
        ".git/config": "", "shared/zones.csv": "", "shared/other.csv": "", "app/envs/prod.yaml": "",
        "app/envs/README": "", "app/policies/deep/a.json": "", "app/terraform.tfstate": "", "app/main.tf": '''locals {
          env      = file("${path.module}/envs/${var.env}.yaml")
          zones    = "zones: ${file("../shared/zones.csv")}"
          policies = fileset("policies", "**")
          refused  = [file("terraform.tfstate"), file("../.git/config"), file("../../outside.txt"), file("link"), "*"]
        }'''})
    (tmp_path / "outside.txt").write_text("")
    (tree / "app/link").symlink_to(tmp_path / "outside.txt")
    assert copied(tree, tmp_path) == ["app/envs/prod.yaml", "app/policies/deep/a.json", "shared/zones.csv"]
    assert json.loads((tmp_path / "out/.terraform/checkout.json").read_text())["omitted"] == {
        ".git": "unknown", "app/link": "unknown", "app/envs/README": "file", "app/main.tf": "file",
        "app/terraform.tfstate": "file", "shared/other.csv": "file"}


def test_a_file_past_the_limit_is_left_behind(write, tmp_path, monkeypatch):
    monkeypatch.setattr(data_files, "MAX_FILE_BYTES", 3)
    tree = write({"app/main.tf": 'locals { a = [file("small"), file("large")] }', "app/small": "1",
                  "app/large": "1234"})
    assert copied(tree, tmp_path) == ["small"]


def test_nothing_is_copied_for_a_configuration_that_reads_no_file(write, tmp_path):
    assert copied(write({"app/main.tf": 'locals { name = "a.txt" }', "app/a.txt": ""}), tmp_path) == []


def test_var_files_keep_their_order(write):
    tree = write({name: "" for name in ("terraform.tfvars", "b.auto.tfvars", "envs/z.tfvars", "a.json", "no.tfvars")})
    files = var_files(tree, ["-var-file=envs/z.tfvars", "-var=a=b", "--var-file=a.json"])
    assert {name: path.name for name, path in files.items()} == {
        "terraform.tfvars": "terraform.tfvars", "b.auto.tfvars": "b.auto.tfvars",
        "zzz-var-file-000.auto.tfvars": "z.tfvars", "zzz-var-file-001.auto.tfvars.json": "a.json"}
