"""The views `module_calls`, `providers`, `outputs` and `blind_spots`, and versions in them."""
import random

import pytest
from made_up import plan
from raw_states import reader, resource, state
from stored import stored_bytes

COMMIT = "51d462976d84fdea54b47d80dcabbf680badcdb8"
REPOSITORY = "git::https://git.example.com/acme/m.git"


def calls(sources):
    return "".join(f'module "m{i}" {{ source = "{source}" }}\n' for i, source in enumerate(sources))


def manifest(**versions):
    return {"Modules": [{"Key": key, "Source": "registry.terraform.io/acme/vpc/aws", "Version": version,
                         "Dir": ".terraform/modules/vpc"}
                        for key, version in versions.items()]}


def test_a_source_keeps_its_ref_and_loses_its_credentials(tfreach, write):
    cases = [
        (f"{REPOSITORY}//labels?ref=v1.2.0", None, "v1.2.0"),
        (f"{REPOSITORY}?depth=1&ref={COMMIT}", None, COMMIT),
        (f"{REPOSITORY}?ref=tags%2F0.25.0", None, "tags/0.25.0"),
        (f"{REPOSITORY}?ref=vpc@1.2.3", None, "vpc@1.2.3"),
        (f"{REPOSITORY}?ref=v3//labels", None, "v3"),
        ("git@github.com:acme/m.git?ref=main", None, "main"),
        ("git::git@github.com:acme/m.git", None, None),
        ("hg::https://hg.example.com/m?rev=v2.0.0", None, "v2.0.0"),
        ("git::https://me:plum?tr/ee@git.example.com/acme/m.git?ref=v1", f"{REPOSITORY}?ref=v1", "v1"),
        ("git::https://plumtree@git.example.com/acme/m.git", REPOSITORY, None),
        ("git::ssh://git@host/m?sshkey=plum&ref=v1", "git::ssh://git@host/m?sshkey=***&ref=v1", "v1"),
        ("https://host/m.zip?plum&sig=plum", "https://host/m.zip?***&sig=***", None),
    ]
    tfreach.ingest("--values", write({"main.tf": calls(written for written, _, _ in cases)}))
    assert tfreach.tuples("SELECT source, version FROM module_calls ORDER BY line") == [
        (stored or written, version) for written, stored, version in cases]
    assert tfreach.tuples("SELECT expression FROM arguments ORDER BY line") == [
        (f'"{stored or written}"',) for written, stored, _ in cases]
    assert b"plum" not in stored_bytes(tfreach)


def test_a_registry_module_has_the_installed_version_if_that_fits_the_call(tfreach, write):
    blocks = {"fits": "~> 5.0", "outgrown": "~> 6.0", "pinned": "= 5.2.0", "absent": ">= 1.0"}
    source = "".join(f'module "{name}" {{\n source = "acme/vpc/aws"\n version = "{constraint}"\n}}\n'
                     for name, constraint in blocks.items()) + 'module "other" { source = "acme/eks/aws" }'
    files = {"main.tf": source, ".terraform/modules/vpc/main.tf": 'module "inner" { source = "x/y/z" }'}
    query = "SELECT address, version, version_constraint FROM module_calls WHERE file = 'main.tf' ORDER BY line"
    for installed in ("5.1.0", "5.1.1"):  # an upgrade may change no file of the module
        files[".terraform/modules/modules.json"] = manifest(fits=installed, outgrown="5.1.0", pinned="5.1.0",
                                                            other="5.1.0")
        tfreach.ingest(write(files))
        assert tfreach.tuples(query) == [
            ("module.fits", installed, "~> 5.0"), ("module.outgrown", None, "~> 6.0"),
            ("module.pinned", "5.2.0", "= 5.2.0"), ("module.absent", None, ">= 1.0"), ("module.other", None, None)]
    assert ("module.fits.module.inner", "x/y/z") in tfreach.tuples("SELECT address, source FROM module_calls")


def test_a_plan_gives_the_calls_and_outranks_a_checkout_that_has_moved_on(tfreach, write):
    planned = plan(configuration={"root_module": {"module_calls": {
        "m0": {"source": f"{REPOSITORY}?ref=v1.0.0", "module": {}},
        "vpc": {"source": "acme/vpc/aws", "version_constraint": "~> 5.0", "module": {}}}}})
    expected = [("module.m0", f"{REPOSITORY}?ref=v1.0.0", "v1.0.0", None),
                ("module.vpc", "acme/vpc/aws", None, "~> 5.0")]
    for files in ({"plan.json": planned}, {"main.tf": calls([f"{REPOSITORY}?ref=v2.0.0"])}):
        tfreach.ingest(write(files))
        found = tfreach.tuples("SELECT address, source, version, version_constraint FROM module_calls ORDER BY 1")
        assert found == expected


def test_a_terragrunt_unit_calls_its_source(tfreach, write):
    tfreach.ingest(write({
        "a/terragrunt.hcl": 'locals { v = "v1.4.0" }\nterraform {\n'
                            ' source = "git::https://me:plum@git.example.com/acme/m.git?ref=${local.v}"\n}',
        "b/terragrunt.hcl": 'terraform { source = "tfr:///acme/vpc/aws?version=5.1.2" }',
        "c/terragrunt.hcl": 'terraform { source = run_cmd("where") }',
        "d/terragrunt.hcl": "", "d/main.tf": 'resource "terraform_data" "x" {}'}))
    assert tfreach.tuples("SELECT workspace, address, source, version, file, line FROM module_calls ORDER BY 1") == [
        ("a", "terraform.source", f"{REPOSITORY}?ref=v1.4.0", "v1.4.0", "terragrunt.hcl", 3),
        ("b", "terraform.source", "tfr:///acme/vpc/aws?version=5.1.2", "5.1.2", "terragrunt.hcl", 1),
        ("c", "terraform.source", None, None, "terragrunt.hcl", 1)]


def test_versions_sort_as_versions_and_branches_have_no_key(tfreach, write):
    ordered = ["tags/0.25.0", "1.0.0-alpha", "1.0.0-alpha.1", "1.0.0-alpha.beta", "1.0.0-beta.2", "1.0.0-beta.11",
               "1.0.0-rc1", "v1", "1.2", "v1.9.0", "v1.10.0-rc.1+build.9", "vpc-v1.10.0", "v1.10.1+x", "2024.10.15"]
    others = ["main", "release/1.2", "1.2-stable", "1234567", "feature-123", "v1-next", "1.x", "1.2.3.4", "v", COMMIT,
              "fix1.2.3", "1..2"]
    refs = ordered + others
    random.Random(1).shuffle(refs)
    tfreach.ingest(write({"main.tf": calls(f"{REPOSITORY}?ref={ref}" for ref in refs)}))
    assert tfreach.tuples("SELECT version FROM module_calls WHERE version_key NOTNULL ORDER BY version_key") == [
        (ref,) for ref in ordered]
    later = tfreach.tuples("SELECT major, minor, patch FROM module_calls WHERE (major, minor) > (1, 9)")
    assert sorted(later) == [(1, 10, 0), (1, 10, 0), (1, 10, 1), (2024, 10, 15)]


def test_providers_are_those_required_locked_or_implied(tfreach, write):
    tfreach.ingest(write({
        "main.tf": 'terraform {\n required_version = ">= 1.6"\n required_providers {\n'
                   '  aws = { source = "hashicorp/aws", version = "~> 5.31" }\n'
                   '  gh = { source = "integrations/github" }\n }\n}\n'
                   'resource "random_id" "a" {}\nresource "github_team" "a" { provider = gh }\n' + calls(["./m"]),
        "m/main.tf": 'terraform {\n required_version = "< 2.0"\n required_providers { aws = ">= 5.0" }\n}',
        ".terraform.lock.hcl": 'provider "registry.terraform.io/hashicorp/aws" { version = "5.100.0" }'}))
    assert tfreach.tuples("SELECT source, version, version_constraint, minor FROM providers ORDER BY 1") == [
        ("hashicorp/aws", "5.100.0", "~> 5.31, >= 5.0", 100), ("hashicorp/random", None, None, None),
        ("integrations/github", None, None, None)]
    assert tfreach.tuples("SELECT required_version, terraform_version_key FROM workspaces") == [(">= 1.6, < 2.0", None)]


def test_terraform_versions_sort_as_versions(tfreach, write):
    versions = ["0.15.5", "1.9.8", "1.10.0-beta1", "1.10.0"]
    tfreach.ingest(write({f"w{-i}/terraform.tfstate": {**state(a="x"), "terraform_version": version, "lineage": version}
                          for i, version in enumerate(versions)}))
    found = tfreach.tuples("SELECT terraform_version, terraform_minor FROM workspaces ORDER BY terraform_version_key")
    assert found == list(zip(versions, [15, 9, 10, 10]))


VPC = "vpc-0a1b2c3d4e5f60718"
NET = {"net/main.tf": 'terraform {\n backend "s3" {\n bucket = "b"\n key = "net"\n }\n}\n'
                      'resource "aws_vpc" "a" {}\noutput "vpc" { value = aws_vpc.a.id }\n'
                      'output "zone" {\n value = "a"\n sensitive = true\n}',
       "net/terraform.tfstate": state(resource("aws_vpc.a", id=VPC), vpc=VPC, zone="a")}


def reading(key, use):
    return (f'data "terraform_remote_state" "up" {{\n backend = "s3"\n config = {{ bucket = "b", key = "{key}" }}\n}}\n'
            f'resource "aws_subnet" "a" {{ vpc_id = data.terraform_remote_state.up.{use} }}')


def app_state(*resources):
    subnet = resource("aws_subnet.a", id="subnet-0a1b2c3d4e5f60718", vpc_id=VPC)
    subnet["instances"][0]["dependencies"] = ["data.terraform_remote_state.up"] * len(resources)
    return {**state(*resources, subnet), "lineage": "app"}


@pytest.mark.parametrize("app, vpc, zone", [
    ({}, (0, None), (0, None)),
    ({"app/main.tf": reading("net", "outputs.vpc")}, (1, None), (0, None)),
    ({"app/main.tf": reading("net", "outputs")}, (1, None), (1, None)),
    ({"app/main.tf": reading("elsewhere", "outputs.vpc")}, (None, "unlinked-reader"), (0, None)),
    ({"app/main.tf": reading("elsewhere", "outputs")}, (None, "unlinked-reader"), (None, "unlinked-reader")),
    ({"app/terraform.tfstate": app_state(reader("s3", {"bucket": "b", "key": "net"}, {"vpc": VPC, "zone": "a"}))},
     (1, "untraced-reader"), (None, "untraced-reader")),
    ({"app/terraform.tfstate": app_state()}, (None, "copied-value"), (0, None)),
    ({"app/main.tf": calls([REPOSITORY])}, (None, "unread-source"), (None, "unread-source")),
    ({"net/terragrunt.hcl": "", "app/main.tf": 'variable "v" {}\nresource "aws_subnet" "a" { vpc_id = var.v }',
      "app/terragrunt.hcl": 'dependency "net" { config_path = "../net" }\ninputs = { v = dependency.net.outputs.vpc }'},
     (1, None), (0, None)),
])
def test_an_output_has_no_readers_only_where_none_can_be_hidden(app, vpc, zone, tfreach, write):
    tfreach.ingest(write({**NET, **app}))
    assert tfreach.tuples("SELECT name, sensitive, readers, gap FROM outputs WHERE workspace = 'net' ORDER BY 1") == [
        ("vpc", 0, *vpc), ("zone", 1, *zone)]


def test_a_state_alone_tells_which_outputs_are_sensitive_and_not_who_reads_them(tfreach, write):
    alone = state(a="x", b="y")
    alone["outputs"]["b"]["sensitive"] = True
    tfreach.ingest(write({"terraform.tfstate": alone}))
    assert tfreach.tuples("SELECT name, sensitive, readers FROM outputs ORDER BY 1") == [("a", 0, None), ("b", 1, None)]


def test_blind_spots_follow_from_the_inputs(tfreach, write):
    tfreach.ingest(write({"plan/plan.json": plan(configuration={"root_module": {}}),
                          "state/terraform.tfstate": state(a="x"), "source/main.tf": calls([REPOSITORY])}))
    assert tfreach.tuples("SELECT workspace, topic, substr(note, 10) FROM blind_spots ORDER BY 1, 2") == [
        ("source", "drift", "no plan"), ("source", "modules", "module-not-installed"), ("source", "pending", "no plan"),
        ("source", "resources", "no plan or state"),
        ("state", "drift", "no plan"), ("state", "modules", "no source or plan"), ("state", "pending", "no plan")]
