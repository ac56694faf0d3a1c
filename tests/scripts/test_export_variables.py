"""scripts/export gives -var and -var-file to every command that takes them."""
import pytest

from exported import ONE, exported, files, planned_input

pytest_plugins = ["export_fixtures"]

CONST = {"net/main.tf": 'variable "env" {\n  type = string\n  const = true\n}\n'
                        'module "m" { source = "./modules/${var.env}" }',
         "net/modules/prod/main.tf": ONE, "net/prod.tfvars": 'env = "prod"'}
BACKEND = {"net/main.tf": 'variable "env" {}\nterraform {\n  backend "local" { path = "${var.env}.state" }\n}\n' + ONE,
           "net/prod.tfvars": 'env = "prod"'}
SIZED = 'variable "size" {}\nresource "terraform_data" "a" { input = var.size }'


@pytest.mark.parametrize("arguments, environment", [
    (["--init-arg=-var-file=prod.tfvars", "--", "-var-file=prod.tfvars"], {}),
    (["--init-arg=-var", "--init-arg=env=prod"], {}),
    (["--", "--var-file", "prod.tfvars"], {}),
    ([], {"TF_CLI_ARGS_plan": "-var 'env=prod'"}),
    ([], {"TF_CLI_ARGS": "--var=env=prod"})])
def test_a_variable_that_init_needs_reaches_each_command(arguments, environment, program, export, write, out,
                                                         monkeypatch):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    export(write(BACKEND if program.endswith("tofu") else CONST), "--terraform", program, *arguments)
    assert files(out) == exported("net")


def test_variables_reach_the_commands_of_a_named_workspace(program, export, write, out):
    tree = write({**(BACKEND if program.endswith("tofu") else CONST), "net/terraform.tfstate.d/blue/.keep": ""})
    export(tree, "--terraform", program, "--", "-var", "env=prod")
    assert files(out) == exported("net@blue")


def test_a_version_that_takes_variables_only_in_plan_still_exports(terraform, stand_in, export, write, out):
    older = stand_in(f'''case "$*" in
        plan*) ;;
        *-var*) echo "Error parsing command-line flags: flag provided but not defined: -var" >&2; exit 1 ;;
        esac
        exec "{terraform}" "$@"''')
    export(write({"a/main.tf": SIZED}), "--terraform", older, "--init-arg=-var=size=small", "--", "-var=size=large")
    assert files(out) == exported("a")
    assert planned_input(out / "a") == "large"


@pytest.mark.parametrize("flag, left", [("-var-file=missing.tfvars", ["plan.json", "tfplan"]),
                                        ("-var=undeclared=1", ["main.tf", "state.json"])])
def test_a_faulty_variable_of_plan_makes_the_export_partial(flag, left, terraform, export, write, out):
    assert "partial a: plan: " in export(write({"a/main.tf": ONE}), "--terraform", terraform, "--", flag, code=1).stderr
    assert files(out / "a") == ["graph.dot", *left]
