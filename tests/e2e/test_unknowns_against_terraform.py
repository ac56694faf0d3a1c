"""Expressions that turn on types and on unknown values change exactly when Terraform plans that they do.

For a longer run set TFREACH_EXPRESSIONS, the number to draw, and TFREACH_SEED.
"""
import os

from typed_expressions import apply_readers, expressions

from terraform_oracle.recording import Terraform

COUNT = int(os.environ.get("TFREACH_EXPRESSIONS", "250"))
SEED = int(os.environ.get("TFREACH_SEED", "1"))


def effects_of(tfreach, address):
    return {one["address"]: one["certainty"] for one in tfreach.json("blast", address)["effects"]}


def test_random_expressions(terraform, tfreach, tmp_path):
    folder = tmp_path / "workspace"
    readers = apply_readers(terraform, folder, expressions(SEED, COUNT))
    tfreach.ingest(folder)
    for address in ("terraform_data.a", "terraform_data.b"):
        actions, errors = Terraform(terraform, folder).plan(f"-replace={address}")
        real, said = actions.keys() - {address}, effects_of(tfreach, address)
        certain = {reader for reader in said if said[reader] == "certain"}
        assert not errors and len(real) > len(readers) / 5
        assert [readers[missed] for missed in real - said.keys()] == []
        assert [readers[wrong] for wrong in certain - real] == []
        assert len(certain) >= 0.9 * len(said)


def test_an_ignored_timestamp_is_new_after_a_replacement(applied, tfreach):
    workspace = applied({"main.tf": """
        resource "terraform_data" "a" {
          input = { made = "at ${timestamp()}", name = "a" }
          lifecycle { ignore_changes = [input] }
        }
        resource "terraform_data" "made" { triggers_replace = terraform_data.a.input.made }
        resource "terraform_data" "name" { triggers_replace = terraform_data.a.input.name }
        resource "terraform_data" "both" { triggers_replace = terraform_data.a.input }
    """})
    tfreach.ingest(workspace.export())
    actions, _ = Terraform(workspace.program, workspace.dir).plan("-replace=terraform_data.a")
    assert actions.keys() == {"terraform_data.a", "terraform_data.made", "terraform_data.both"}
    assert effects_of(tfreach, "terraform_data.a") == dict.fromkeys(actions.keys() - {"terraform_data.a"}, "certain")


def test_a_raw_state_tells_a_set_from_a_list(applied, tfreach):
    upstream = applied({"main.tf": 'output "names" { value = toset(["x"]) }'}, name="upstream")
    workspace = applied({"main.tf": f"""
        data "terraform_remote_state" "up" {{
          backend = "local"
          config  = {{ path = "{upstream.dir}/terraform.tfstate" }}
        }}
        resource "terraform_data" "a" {{}}
        resource "terraform_data" "b" {{
          input = [for key, _ in data.terraform_remote_state.up.outputs.names : key == "x" ? terraform_data.a.id : ""]
        }}
    """})
    tfreach.ingest(workspace.dir)
    assert effects_of(tfreach, "terraform_data.a") == {"terraform_data.b": "certain"}
