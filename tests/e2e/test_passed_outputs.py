"""Outputs that reach other units as inputs: a Terragrunt estate is applied for real, and `blast` must foretell it."""
import json
import shutil

import pytest
from conftest import run_checked, write_files
from stored import stored_bytes

SECRET = "hunter2-is-no-password"
INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n'
ESTATE = {
    "root.hcl": """
        remote_state {
          backend  = "local"
          generate = { path = "backend.tf", if_exists = "overwrite" }
          config = {
            path = "${get_parent_terragrunt_dir()}/../states/${path_relative_to_include()}/terraform.tfstate"
          }
        }""",
    "net/terragrunt.hcl": INCLUDE,
    "net/main.tf": """
        resource "terraform_data" "vpc" {}
        resource "terraform_data" "subnet" { count = 2 }
        output "vpc_id" { value = terraform_data.vpc.id }
        output "subnet_ids" { value = terraform_data.subnet[*].id }
        output "by_zone" { value = { a = terraform_data.subnet[0].id, b = terraform_data.subnet[1].id } }
        output "region" { value = "eu-west-2" }
        output "token" {
          value     = "%s"
          sensitive = true
        }""" % SECRET,
    "app/terragrunt.hcl": INCLUDE + """
        dependency "net" { config_path = "../net" }
        inputs = {
          subnets  = dependency.net.outputs.subnet_ids
          zones    = dependency.net.outputs.by_zone
          settings = merge({ size = "small" }, { vpc = dependency.net.outputs.vpc_id })
          label    = "in-${dependency.net.outputs.subnet_ids[1]}"
          region   = dependency.net.outputs.region
          token    = dependency.net.outputs.token
        }""",
    "app/main.tf": """
        variable "subnets" { type = list(string) }
        variable "zones" { type = map(string) }
        variable "settings" { type = object({ size = string, vpc = string }) }
        variable "label" { type = string }
        variable "region" { type = string }
        variable "token" { sensitive = true }
        resource "terraform_data" "db" { triggers_replace = var.subnets[0] }
        resource "terraform_data" "cache" { triggers_replace = var.subnets[1] }
        resource "terraform_data" "zonal" {
          for_each = var.zones
          input    = each.value
        }
        resource "terraform_data" "sized" { input = var.settings.size }
        resource "terraform_data" "firewall" { triggers_replace = var.settings.vpc }
        resource "terraform_data" "labelled" { input = var.label }
        resource "terraform_data" "regional" { input = var.region }
        resource "terraform_data" "login" { input = var.token }
        output "hosts" { value = { db = terraform_data.db.id, cache = terraform_data.cache.id } }
        output "vpc" { value = var.settings.vpc }""",
    "dns/terragrunt.hcl": INCLUDE + """
        dependency "app" { config_path = "../app" }
        dependencies { paths = ["../net"] }
        inputs = { hosts = dependency.app.outputs.hosts, vpc = dependency.app.outputs.vpc }""",
    "dns/main.tf": """
        variable "hosts" { type = map(string) }
        variable "vpc" { type = string }
        resource "terraform_data" "record" {
          for_each         = var.hosts
          triggers_replace = each.value
        }
        resource "terraform_data" "zone" { input = "zone-${var.vpc}" }""",
}
SUBJECTS = ["terraform_data.subnet[1]", "terraform_data.vpc"]


def objects_in(states):
    found = {}
    for path in states.glob("*/terraform.tfstate"):
        for block in json.loads(path.read_text())["resources"]:
            for one in block["instances"]:
                key = f"[{json.dumps(one['index_key'])}]" if "index_key" in one else ""
                found[f"{path.parent.name}:terraform_data.{block['name']}{key}"] = one["attributes"]
    return found


@pytest.fixture(scope="module")
def units(tmp_path_factory, terragrunt, terraform):
    """The folder with `live` and its first `bucket` and `exports`; and what replacing SUBJECTS then did."""
    top = tmp_path_factory.mktemp("units")
    write_files(top / "live", {name: text + "\n" for name, text in ESTATE.items()})

    def run(*words, unit="."):
        return run_checked([terragrunt, "--non-interactive", *words], cwd=top / "live" / unit).stdout

    each = ["run", "--all", "--tf-path", terraform]
    run(*each, "--", "apply")
    run(*each, "--out-dir", str(top / "exports"), "--json-out-dir", str(top / "exports"), "--", "plan")
    (top / "exports/dag.dot").write_text(run("dag", "graph"))
    shutil.copytree(top / "states", top / "bucket", ignore=shutil.ignore_patterns("*.backup"))
    before = objects_in(top / "states")
    replace = [f"-replace={subject}" for subject in SUBJECTS]
    run("run", "--tf-path", terraform, "--", "apply", "-auto-approve", *replace, unit="net")
    run(*each, "--filter", "!net", "--", "apply")
    outcome = {address: "update" if now["id"] == before[address]["id"] else "replace"
               for address, now in objects_in(top / "states").items() if now != before[address]}
    return top, outcome


def effects_of(answer, certainty=None):
    return {f"{one['workspace']}:{one['address']}": one["effect"] for one in answer["effects"]
            if certainty in (None, one["certainty"])}


def ways_to_ingest(top):
    graph = [[top / "exports/dag.dot"]]
    names = ["dns", "app", "net"]
    return {"states and checkout": [[top / "bucket", "--source", top / "live"]],
            "exports": [[top / "exports"]],
            "the graph last": [[top / "exports" / name, "--workspace", name] for name in names] + graph,
            "plans alone": graph + [[top / "exports" / name / "tfplan.json", "--workspace", name] for name in names]}


# One test, since each process of a parallel run would apply the estate anew.
def test_outputs_passed_as_inputs(units, tfreach, tmp_path):
    top, outcome = units
    assert {address.split(":")[0] for address in outcome} == {"net", "app", "dns"}
    subjects = [f"net:{subject}" for subject in SUBJECTS]
    for way, ingests in ways_to_ingest(top).items():
        tfreach.db = tmp_path / f"{way}.db"
        for words in ingests:
            tfreach.ingest(*words)
        answer = tfreach.json("blast", *subjects)
        effects = effects_of(answer, None if way == "plans alone" else "certain")
        assert {**dict.fromkeys(subjects, "replace"), **effects} == outcome, way
        assert effects == effects_of(answer), way
        assert answer["apply_order"] == ["net", "app", "dns"], way
        assert tfreach.sql("SELECT DISTINCT kind FROM links") == [{"kind": "dependency"}], way
        assert tfreach.sql("SELECT * FROM unresolved_links") == [], way
        assert SECRET.encode() not in stored_bytes(tfreach), way
        region = tfreach.json("blast", "net:output.region")
        certainty = {"states and checkout": "certain", "the graph last": None}.get(way, "possible")
        found = [one["certainty"] for one in region["effects"] if one["address"] == "terraform_data.regional"]
        assert found == ([certainty] if certainty else []), way
    check_stated_input(top, tfreach, tmp_path)


def check_stated_input(top, tfreach, tmp_path):
    checkout = tmp_path / "plain"
    shutil.copytree(top / "live", checkout, ignore=shutil.ignore_patterns("*.hcl", ".terra*"))
    (checkout / "tfreach.hcl").write_text(
        'workspace "app" {\ninput "subnets" {\nworkspace = "net"\noutput = "subnet_ids"\n}\n}\n')
    tfreach.db = tmp_path / "stated.db"
    tfreach.ingest(top / "bucket", "--source", checkout)
    effects = effects_of(tfreach.json("blast", "net:terraform_data.subnet[1]"), "certain")
    assert effects["app:terraform_data.cache"] == "replace"
    assert "app:terraform_data.db" not in effects


def test_a_checkout_alone_gives_the_links_and_the_order(tfreach, write):
    tfreach.ingest(write({name: text + "\n" for name, text in ESTATE.items()}))
    assert tfreach.sql("SELECT dependent, dependency, kind, links FROM workspace_edges ORDER BY 1, 2") == [
        {"dependent": dependent, "dependency": dependency, "kind": "dependency", "links": links}
        for dependent, dependency, links in [("app", "net", 5), ("dns", "app", 2), ("dns", "net", 0)]]
    assert "terraform_data.zone" in tfreach.run("dependents", "net:terraform_data.vpc").stdout
    assert tfreach.sql("SELECT * FROM instances") == []

    tfreach.run("forget", "net")
    assert tfreach.sql("SELECT workspace, address, reason, target FROM unresolved_links ORDER BY 1") == [
        {"workspace": name, "address": "dependency.net", "reason": "unresolved", "target": "net"}
        for name in ("app", "dns")]
    assert "app:dependency.net" in json.dumps(tfreach.json("waves")["coverage"]["gaps"])
