"""Units that the real Terragrunt applies. Each input must come out as the state has it."""
import shutil

from checkouts import commit, git
from conftest import run_checked

# Each variable goes into a resource of its own, so each is one checked argument.
TYPES = {
    "paths": "any", "merged": "any", "exposed": "any", "read": "any", "flag": "string", "untyped_list": None,
    "untyped_number": None, "parsed": "list(number)", "nothing": "string", "from_file": "string",
    "from_option": "string", "from_environment": "string", "passed": "any", "mocked": "string",
}
APP = "".join(
    f'variable "{name}" {{\n{f"type = {kind}" if kind else ""}\ndefault = {"[]" if name == "parsed" else 1}\n}}\n'
    f'resource "terraform_data" "{name}" {{ input = jsonencode(var.{name}) }}\n'
    for name, kind in TYPES.items()
)
FILES = {
    "modules/app/main.tf": APP + """
        resource "terraform_data" "files" { input = [file("own.txt"), file("${path.module}/both.txt"), local.made] }
    """,
    "modules/app/both.txt": "module",
    "modules/net/main.tf": """
        resource "terraform_data" "vpc" {}
        output "vpc" { value = { id = terraform_data.vpc.id, zones = ["a", "b"] } }
    """,
    "live/root.hcl": """
        locals { org = "acme" }
        remote_state {
          backend  = "local"
          generate = { path = "backend.tf", if_exists = "overwrite" }
          config   = { path = "${get_repo_root()}/../states/${path_relative_to_include()}/terraform.tfstate" }
        }
    """,
    "live/common/data.txt": "common",
    "live/common/app.hcl": """
        feature "flag" { default = true }
        dependency "net" { config_path = "../net" }
        generate "made" {
          path      = "made.tf"
          if_exists = "overwrite"
          contents  = "locals { made = \\"${basename(get_terragrunt_dir())}\\" }"
        }
        inputs = {
          merged = { list = [1], map = { a = 1, b = 1 } }
          paths = [
            path_relative_to_include(), path_relative_from_include(), get_parent_terragrunt_dir(), get_terragrunt_dir(),
            get_path_from_repo_root(), get_path_to_repo_root(), find_in_parent_folders("root.hcl"),
            find_in_parent_folders("none.hcl", "fallback"), file("data.txt"), get_terraform_commands_that_need_vars(),
            get_terraform_commands_that_need_locking(), get_terraform_commands_that_need_input(),
            get_terraform_commands_that_need_parallelism(),
          ]
        }
    """,
    "live/prod/env.hcl": """
        locals {
          where = [get_terragrunt_dir(), get_original_terragrunt_dir(), path_relative_to_include(), local.vars]
          vars  = jsondecode(read_tfvars_file("env.tfvars"))
        }
    """,
    "live/prod/env.tfvars": 'from_file = "file"\n',
    "live/prod/net/terragrunt.hcl": """
        include { path = find_in_parent_folders("root.hcl") }
        terraform { source = "git::file://${get_repo_root()}//modules/net?ref=v1" }
    """,
    "live/prod/app/own.txt": "unit",
    "live/prod/app/both.txt": "unit",
    "live/prod/app/terragrunt.hcl": """
        include "root" {
          path   = find_in_parent_folders("root.hcl")
          expose = true
        }
        include "app" {
          path           = "../../common/app.hcl"
          merge_strategy = "deep"
        }
        locals {
          env  = read_terragrunt_config(find_in_parent_folders("env.hcl"))
          none = read_terragrunt_config("none.hcl", { locals = { n = 1 } })
          org  = include.root.locals.org
        }
        dependency "skipped" {
          config_path  = "../net"
          skip_outputs = true
          mock_outputs = { id = "mock" }
        }
        terraform {
          source = "${get_repo_root()}/modules//app"
          extra_arguments "vars" {
            commands           = get_terraform_commands_that_need_vars()
            arguments          = ["-var", "from_option=option", "-var=from_file=option"]
            optional_var_files = ["${get_terragrunt_dir()}/../env.tfvars", "${get_terragrunt_dir()}/none.tfvars"]
            env_vars           = { TF_VAR_from_environment = "environment" }
          }
        }
        inputs = {
          merged           = { list = [2], map = { b = 2 } }
          exposed          = [local.org, include.root.remote_state.backend, path_relative_to_include("root")]
          read             = [local.env.locals.where, local.none.locals.n]
          flag             = feature.flag.value
          untyped_list     = ["a", { b = 1 }]
          untyped_number   = 3
          parsed           = "[1, 2]"
          nothing          = null
          from_file        = "input"
          from_option      = "input"
          from_environment = "input"
          passed           = { id = "in-${dependency.net.outputs.vpc.id}", zone = dependency.net.outputs.vpc.zones[1] }
          mocked           = dependency.skipped.outputs.id
        }
    """,
}


def test_inputs_are_what_terragrunt_gave(tfreach, write, tmp_path, terragrunt, terraform):
    checkout = write(FILES, "checkout")
    git(checkout, "init")
    commit(checkout)
    git(checkout, "tag", "v1")
    for unit in ("net", "app"):
        run_checked([terragrunt, "run", "--non-interactive", "--tf-path", terraform, "--", "apply", "-auto-approve"],
                    cwd=checkout / "live/prod" / unit)
    shutil.rmtree(checkout / "modules/net")  # only the installed copy is at the version that the unit names
    tfreach.ingest(tmp_path / "states", "--source", checkout)
    assert tfreach.sql("SELECT workspace, code, message FROM warnings") == []
    assert tfreach.sql("SELECT root, arguments_checked, arguments_reproduced FROM workspaces ORDER BY root") == [
        {"root": "live/prod/app", "arguments_checked": len(TYPES) + 1, "arguments_reproduced": len(TYPES) + 1},
        {"root": "live/prod/net", "arguments_checked": 0, "arguments_reproduced": 0},
    ]
