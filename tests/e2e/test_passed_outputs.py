"""Outputs that reach other units as inputs: a Terragrunt estate is applied for real, and `blast` must foretell it."""
import json
import shutil
import subprocess

import pytest

SECRET = "hunter2-is-no-password"
INCLUDE = 'include "root" { path = find_in_parent_folders("root.hcl") }\n'
ESTATE = {
    "root.hcl": """
        remote_state {
          backend  = "local"
          generate = { path = "backend.tf", if_exists = "overwrite" }
          config   = { path = "${get_parent_terragrunt_dir()}/../states/${path_relative_to_include()}/terraform.tfstate" }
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
SUBJECTS = [["terraform_data.subnet[0]"], ["terraform_data.subnet[1]", "terraform_data.vpc"]]


def objects_in(states):
    found = {}
    for path in states.glob("*/terraform.tfstate"):
        for block in json.loads(path.read_text())["resources"]:
            for one in block["instances"]:
                key = f"[{json.dumps(one['index_key'])}]" if "index_key" in one else ""
                found[f"{path.parent.name}:terraform_data.{block['name']}{key}"] = one["attributes"]
    return found


@pytest.fixture(scope="module")
def estate(tmp_path_factory, terragrunt, terraform):
    """The folder with `live`, and the `bucket` and `exports` of its first apply; and what each replacement then did."""
    top = tmp_path_factory.mktemp("units")
    for name, text in ESTATE.items():
        (top / "live" / name).parent.mkdir(parents=True, exist_ok=True)
        (top / "live" / name).write_text(text + "\n")

    def run(*words, unit="."):
        done = subprocess.run([terragrunt, "--non-interactive", *words], cwd=top / "live" / unit, capture_output=True,
                              text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    each = ["run", "--all", "--tf-path", terraform]
    run(*each, "--", "apply")
    run(*each, "--out-dir", str(top / "exports"), "--json-out-dir", str(top / "exports"), "--", "plan")
    (top / "exports/dag.dot").write_text(run("dag", "graph"))
    shutil.copytree(top / "states", top / "bucket", ignore=shutil.ignore_patterns("*.backup"))
    outcomes = []
    for subjects in SUBJECTS:
        before = objects_in(top / "states")
        run("run", "--tf-path", terraform, "--", "apply", "-auto-approve", *[f"-replace={s}" for s in subjects], unit="net")
        run(*each, "--filter", "!net", "--", "apply")
        outcomes.append({address: "update" if now["id"] == before[address]["id"] else "replace"
                         for address, now in objects_in(top / "states").items() if now != before[address]})
    shutil.rmtree(top / "states")
    return top, outcomes


def effects_of(answer):
    return {f"{one['workspace']}:{one['address']}": one["effect"] for one in answer["effects"]}


def test_blast_is_what_the_later_units_do(estate, tfreach):
    top, outcomes = estate
    assert {address.split(":")[0] for address in outcomes[0]} == {"net", "app", "dns"}
    plans = sorted(top.glob("exports/*/*.json"))
    ways = {"states and checkout": [[top / "bucket", "--source", top / "live"]],
            "exports": [[top / "exports"]],
            "the graph last": [[top / "exports" / unit] + ["--workspace", unit] for unit in ("dns", "app", "net")]
            + [[top / "exports/dag.dot"]],
            "plans alone": [[plan, "--workspace", plan.parent.name] for plan in plans] + [[top / "exports/dag.dot"]]}
    for way, ingests in ways.items():
        tfreach.db = top / f"{way}.db"
        for words in ingests:
            tfreach.run("ingest", *words)
        for subjects, outcome in zip(SUBJECTS, outcomes):
            answer = tfreach.json("blast", *[f"net:{subject}" for subject in subjects])
            assert {**{f"net:{subject}": "replace" for subject in subjects}, **effects_of(answer)} == outcome, way
            assert answer["apply_order"] == ["net", "app", "dns"], way
            assert way == "plans alone" or {one["certainty"] for one in answer["effects"]} == {"certain"}, way
        assert {link["kind"] for link in tfreach.sql("SELECT kind FROM links")} == {"dependency"}, way
        assert tfreach.sql("SELECT * FROM unresolved_links") == [], way
        assert SECRET.encode() not in tfreach.db.read_bytes(), way
