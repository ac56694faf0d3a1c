"""Links from readers of remote state that no plan or state holds."""
import pytest
from raw_states import cloud_id, resource, state

UP = "data.terraform_remote_state.up"
OUTPUTS = """resource "terraform_data" "vpc" {}
output "id" { value = terraform_data.vpc.id }
output "zone" { value = 1 }
"""
UNSET = 'variable "unset" {}\n'


def writer(backend="s3", **settings):
    lines = "\n".join(f'{name} = "{value}"' for name, value in settings.items())
    return f'terraform {{\nbackend "{backend}" {{\n{lines}\n}}\n}}\n{OUTPUTS}'


def reads(config, more="", use=f"{UP}.outputs.id", backend="s3"):
    return (f'data "terraform_remote_state" "up" {{\nbackend = "{backend}"\nconfig = {config}\n{more}\n}}\n'
            f'resource "terraform_data" "server" {{ input = {use} }}\n')


def ingest(tfreach, write, files):
    tree = write(files)
    tfreach.ingest("--root", tree, *sorted({tree / name.split("/")[0] for name in files}))


def links(tfreach):
    return tfreach.tuples(
        "SELECT consumer, producer_workspace, producer, evidence FROM links ORDER BY 1, 2, 3")


NET = writer(bucket="b", key="prod/net")
READS_NET = '{ bucket = "b", key = "prod/net" }'


def test_source_alone_crosses_workspaces(tfreach, write):
    ingest(tfreach, write, {"net/main.tf": NET, "app/main.tf": reads(READS_NET)})
    assert links(tfreach) == [(UP, "net", "output.id", "backend")]
    assert "app:terraform_data.server" in tfreach.run("dependents", "net:terraform_data.vpc").stdout
    assert tfreach.sql("SELECT dependent, dependency FROM workspace_edges") == [
        {"dependent": "app", "dependency": "net"}]
    assert tfreach.sql("SELECT * FROM instances") == tfreach.sql("SELECT * FROM warnings") == []


def test_prune_keeps_a_reader_that_is_no_node_and_no_instance(tfreach, write):
    for day in (1, 2):
        tree = write({"net/main.tf": NET, "app/main.tf": f"locals {{ day = {day} }}\n" + reads(
            READS_NET, "count = 1", f"{UP}[0].outputs.id")})
        tfreach.ingest("--root", tree, tree / "net", tree / "app", "--at", f"2026-01-0{day}T00:00:00Z")
    assert len(tfreach.json("prune", "--keep", "1")["workspaces"]) == 2
    assert links(tfreach) == [(f"{UP}[0]", "net", "output.id", "backend")]


def test_keys_var_files_and_modules_are_evaluated(tfreach, write):
    ingest(tfreach, write, {
        "net/main.tf": NET, "dns/main.tf": writer(bucket="b", key="prod/dns"),
        "app/terraform.tfvars": 'env = "prod"',
        "app/main.tf": 'variable "env" {}\nmodule "m" {\nsource = "./m"\nenv = var.env\n}\n' + reads(
            READS_NET, "count = 0", "1"),
        "app/m/main.tf": 'variable "env" {}\nlocals { dns = ' + UP + '["dns"].outputs }\n' + reads(
            '{ bucket = "b", key = "${var.env}/${each.key}" }', 'for_each = toset(["net", "dns"])',
            f'[{UP}["net"].outputs.id, local.dns.zone]'),
    })
    assert links(tfreach) == [(f'module.m.{UP}["dns"]', "dns", "output.zone", "backend"),
                              (f'module.m.{UP}["net"]', "net", "output.id", "backend")]


@pytest.mark.parametrize("use, outputs, missing", [
    (f"jsonencode({UP}.outputs)", ["id", "zone"], []),
    (f"one({UP}[*].outputs.zone)", ["zone"], []),
    (f'[lookup({UP}.outputs, "gone", 1), try({UP}.outputs.lost, 1)]', [], []),
    (f"{UP}.outputs.gone", [], ["outputs.gone"]),
])
def test_the_outputs_that_are_used(tfreach, write, use, outputs, missing):
    ingest(tfreach, write, {"net/main.tf": NET, "app/main.tf": reads(READS_NET, use=use)})
    assert [link[2] for link in links(tfreach)] == [f"output.{name}" for name in outputs]
    assert [row["argument"] for row in tfreach.json("link")["unresolved"]] == missing


@pytest.mark.parametrize("net, app, evidence", [
    (NET, reads('{ bucket = var.unset, key = "prod/net" }'), "partial backend"),
    (NET, reads('{ bucket = var.unset, key = "${var.unset}/net" }'), "partial backend"),
    (NET, reads(READS_NET, "workspace = terraform.workspace"), "partial backend"),
    (NET, reads(READS_NET, 'workspace = "blue"'), "partial backend"),
    (writer(key="prod/net"), reads(READS_NET), "partial backend"),
    (writer(bucket="b", key="x", workspace_key_prefix="net"), reads('{ bucket = "b", key = "net/blue/x" }'),
     "partial backend"),
    (writer("gcs", bucket="b"), reads('{ bucket = "b", prefix = var.unset }', backend="gcs"), None),
    (NET, reads('{ bucket = "other", key = "${var.unset}/net" }'), None),
    (NET, reads('{ bucket = "b", key = "staging/net" }'), None),
    (NET, reads("var.unset"), None),
    (writer(bucket="b", key="x", workspace_key_prefix=""),
     reads('{ bucket = "b", key = "x", workspace_key_prefix = "" }', 'workspace = "net"'), "backend"),
    (NET, reads(READS_NET).replace(f"= {READS_NET}", '{\nbucket = "b"\nkey = "prod/net"\n}'), "backend"),
    ('terraform {\ncloud {\norganization = "o"\nworkspaces { name = "Net" }\n}\n}\n' + OUTPUTS,
     reads('{ organization = "o", workspaces = { name = "NET" } }', backend="remote"), "partial backend"),
    (OUTPUTS, reads('{ path = "../net/terraform.tfstate" }', backend="local"), "backend"),
])
def test_a_location_that_is_partly_known_is_a_guess(tfreach, write, net, app, evidence):
    ingest(tfreach, write, {"net/main.tf": net, "app/main.tf": UNSET + app})
    assert links(tfreach) == ([(UP, "net", "output.id", evidence)] if evidence else [])
    assert [row["reason"] for row in tfreach.json("link")["unresolved"]] == ([] if evidence else ["unresolved"])


def test_two_that_fit_are_no_link_until_one_is_stated(tfreach, write):
    ingest(tfreach, write, {"net/main.tf": NET, "test/main.tf": writer(bucket="b", key="test/net"),
                            "app/main.tf": UNSET + reads('{ bucket = "b", key = "${var.unset}/net" }')})
    assert [(row["target"], row["candidates"]) for row in tfreach.json("link")["unresolved"]] == [
        ("s3://b/?/net", ["net", "test"])]
    tfreach.run("link", f"app:{UP}", "test")
    assert links(tfreach) == [(UP, "test", "output.id", "stated")]


def test_a_reader_that_the_state_does_not_hold_yet(tfreach, write):
    vpc = resource("terraform_data.vpc", id=cloud_id("vpc", 1))
    ingest(tfreach, write, {"net/main.tf": NET, "net/terraform.tfstate": state(vpc, id=cloud_id("vpc", 1), zone=1),
                            "app/main.tf": reads(READS_NET),
                            "app/terraform.tfstate": state(resource("terraform_data.server", id="s"))})
    assert links(tfreach) == [(UP, "net", "output.id", "backend")]
    gaps = tfreach.json("blast", "net:terraform_data.vpc")["coverage"]["gaps"]
    assert "app" in {gap["workspace"] for gap in gaps}
