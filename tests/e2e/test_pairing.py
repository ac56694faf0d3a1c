"""A bucket and a checkout: which root module each state or plan gets, and what a checkout gives alone."""
import json
import shutil

import pytest
from made_up import plan, raw_state
from stored import addresses, rows

COMPANY = {"global": "stacks/global", "prod/monitoring": "live/prod/monitoring",
           **{f"{env}/{name}": f"stacks/{name}" for env in ("prod", "staging") for name in ("app", "data", "network")}}


def root(*names, backend=None, **settings):
    """The source of a root module with the resources t.NAME."""
    lines = "".join(f'    {name} = "{value}"\n' for name, value in settings.items())
    block = f'terraform {{\n  backend "{backend}" {{\n{lines}  }}\n}}\n' if backend else 'provider "t" {}\n'
    return block + 'variable "size" { default = 0 }\n' + "".join(f'resource "t" "{name}" {{}}\n' for name in names)


def s3(key, *names, bucket="b", **settings):
    return root(*names, backend="s3", bucket=bucket, key=key, **settings)


def states(paths):
    """{path: the names of its resources}, each with a lineage and ids of its own."""
    return {path: json.dumps(raw_state(*names, lineage=path)).replace("id-of-", f"{number}-of-")
            for number, (path, names) in enumerate(paths.items())}


def column(tfreach, name):
    return dict(rows(tfreach, f"SELECT workspace, {name} FROM workspaces"))


def commit(checkout, revision):
    (checkout / ".git").mkdir(exist_ok=True)
    (checkout / ".git/HEAD").write_text(revision + "\n")
    (checkout / ".git/config").write_text('[remote "origin"]\n\turl = https://git.example.com/acme/infra.git\n')


@pytest.fixture
def company(corpus, tmp_path):
    """The company's checkout, with its git module installed."""
    checkout = shutil.copytree(corpus / "company/repo", tmp_path / "repo")
    for stack, version in ("global", "v2.0.0"), ("data", "v1.2.0"):
        modules = checkout / "stacks" / stack / ".terraform/modules"
        source = shutil.copytree(corpus / "company/tf-labels", modules / "label") / "main.tf"
        if version == "v1.2.0":
            source.write_text("".join(line for line in source.read_text().splitlines(True) if '"tags"' not in line))
        (modules / "modules.json").write_text(json.dumps({"Modules": [
            {"Key": "label", "Dir": ".terraform/modules/label",
             "Source": f"git::https://git.example.com/acme/tf-labels.git?ref={version}"}]}))
    return checkout


def effects(tfreach, subject):
    return {(one["workspace"], one["address"], one["effect"]) for one in tfreach.json("blast", subject)["effects"]}


def test_the_bucket_answers_as_the_plans_do(tfreach, corpus, company, tmp_path):
    assert tfreach.json("ingest", corpus / "company/bucket", "--source", company)["not_ingested"] == []
    assert column(tfreach, "root") == COMPANY
    assert rows(tfreach, "SELECT * FROM warnings WHERE code = 'module-not-installed'") == []
    planned = type(tfreach)(tfreach.binary, tmp_path / "plans.db")
    planned.ingest(corpus / "company/exports", "--source", company)
    assert column(planned, "root") == COMPANY
    for subject, in rows(tfreach, "SELECT workspace || ':' || address FROM instances WHERE mode = 'managed'"):
        assert effects(tfreach, subject) == effects(planned, subject), subject
    reached = {one[:2] for one in effects(tfreach, "prod/network:aws_security_group.bastion")}
    assert any(workspace == "prod/app" and "aws_ssm_parameter" not in address for workspace, address in reached)


def test_plans_and_states_mix_and_keep_their_history(tfreach, corpus, company, tmp_path):
    tfreach.ingest("--at", "2020-01-01", corpus / "company/bucket", "--source", company)
    shutil.copytree(corpus / "company/exports/prod/app", tmp_path / "plans/some/name")
    tfreach.ingest(tmp_path / "plans", "--source", company)
    assert column(tfreach, "root") == COMPANY
    assert rows(tfreach, "SELECT count(*) FROM captures WHERE workspace = 'prod/app'") == [(2,)]
    tfreach.db = tmp_path / "mixed.db"
    tfreach.ingest(corpus / "company/bucket", tmp_path / "plans", "--source", company)
    assert column(tfreach, "root") == COMPANY
    assert json.loads(column(tfreach, "inputs")["prod/app"]) == ["plan", "state", "source"]


def test_the_example_checkout_is_the_source_of_the_example_estate(tfreach, examples):
    for path in examples.glob("estate/**/*.tf"):
        assert (examples / "checkout" / path.relative_to(examples / "estate")).read_text() == path.read_text()
    assert tfreach.ingest(examples / "bucket", "--source", examples / "checkout").stderr == ""
    assert rows(tfreach, "SELECT DISTINCT evidence FROM links WHERE kind = 'remote_state'") == [("backend",)]


@pytest.mark.parametrize("source, bucket, expected", [
    (s3("net/state", "a"), ["net/state", "env:/dev/net/state"], {"net": "default", "env:/dev/net": "dev"}),
    (s3("net.tfstate", "a", workspace_key_prefix="envs"), ["envs/dev/net.tfstate"], {"envs/dev/net": "dev"}),
    (root("a", backend="gcs", bucket="b", prefix="net"), ["net/default.tfstate", "net/dev.tfstate"],
     {"net/default": "default", "net/dev": "dev"}),
    (root("a", backend="azurerm", storage_account_name="s", container_name="c", key="net.tfstate"),
     ["net.tfstate", "net.tfstateenv:dev"], {"net": "default", "net.tfstateenv:dev": "dev"}),
    (s3("prod/net.tfstate", "a"), ["b/prod/net.tfstate"], {"b/prod/net": "default"}),
])
def test_a_state_pairs_by_its_path_in_the_bucket(tfreach, write, source, bucket, expected):
    checkout = write({"one/main.tf": source, "one/dev.tfvars": "size = 1\n", "two/main.tf": s3("two", "a")}, "repo")
    tfreach.ingest(write(states(dict.fromkeys(bucket, "a"))), "--source", checkout)
    assert column(tfreach, "cli_workspace") == expected
    assert set(column(tfreach, "root").values()) == {"one"}
    assert all(files == '["dev.tfvars"]' for name, files in column(tfreach, "var_files").items() if "dev" in name)


def test_two_buckets_and_two_checkouts_with_one_key(tfreach, write):
    checkouts = [write({f"{name}/main.tf": s3("net.tfstate", "a", bucket=name)}, name) for name in ("red", "blue")]
    tfreach.ingest(write(states({"red/net.tfstate": "a", "blue/net.tfstate": "a"})),
                   "--source", checkouts[0], "--source", checkouts[1])
    assert column(tfreach, "backend") == {"red/net": "s3://red/net.tfstate", "blue/net": "s3://blue/net.tfstate"}


@pytest.mark.parametrize("path, names, paired, backend, told", [
    ("net.tfstate", "ab", "net", "s3://b/prod/net.tfstate", "taken for prod/net"),
    ("stacks/db/terraform.tfstate", "c", "stacks/db", None, ""),
    ("other.tfstate", "c", "stacks/db", None, "by its addresses alone"),
    ("dev/other.tfstate", "ab", "net", None, "has no backend settings"),
    ("other.tfstate", "d", None, None, "several root modules fit it (left, right)"),
    ("other.tfstate", "xyz", None, None, "no root module of the checkout fits it"),
    ("net.tfstate", "xyz", None, None, "no root module of the checkout fits it"),
])
def test_a_pairing_that_is_not_sure_is_reported(tfreach, write, path, names, paired, backend, told):
    checkout = write({"net/main.tf": s3("prod/net.tfstate", "a", "b"),
                      "stacks/db/main.tf": root("c"), "left/main.tf": root("d"), "right/main.tf": root("d")}, "repo")
    one, = tfreach.json("ingest", write(states({path: names})), "--source", checkout)["workspaces"]
    assert rows(tfreach, "SELECT root, backend FROM workspaces") == [(paired, backend)]
    assert told in "".join(one["notices"] + one["warnings"]) and bool(told) == bool(one["notices"] + one["warnings"])


def test_a_copy_of_a_state_does_not_take_its_backend(tfreach, write):
    checkout = write({"net/main.tf": s3("prod/net.tfstate", "a")}, "repo")
    tfreach.ingest(write(states({"prod/net.tfstate": "a", "old/prod/net.tfstate": "a"})), "--source", checkout)
    assert column(tfreach, "backend") == {"prod/net": "s3://b/prod/net.tfstate", "old/prod/net": None}


def test_a_root_with_no_state_is_reported_and_stored_on_request(tfreach, write):
    checkout = write({"net/main.tf": s3("net.tfstate", "a"), "db/main.tf": s3("db.tfstate", "b")}, "repo")
    bucket = write(states({"net.tfstate": "a"}))
    assert [one["root"] for one in tfreach.json("ingest", bucket, "--source", checkout)["not_ingested"]] == ["db"]
    assert addresses(tfreach) == {"net": ["t.a"]}
    tfreach.ingest(bucket, checkout)
    assert column(tfreach, "inputs") == {"net": '["state","source"]', "db": '["source"]'}


def test_source_alone_spares_a_stored_state_and_gives_way_to_a_new_one(tfreach, write):
    checkout = write({"net/main.tf": s3("net.tfstate", "a"), "db/main.tf": s3("db.tfstate", "b")}, "repo")
    tfreach.ingest("--at", "2020-01-01", checkout)
    tfreach.ingest(write(states({"b/net.tfstate": "a"})), "--source", checkout)
    assert rows(tfreach, "SELECT count(*) FROM captures WHERE workspace = 'b/net'") == [(2,)]
    assert "b/net: there is no plan or state, so the snapshot in the store" in tfreach.ingest(checkout).stderr
    assert addresses(tfreach) == {"b/net": ["t.a"], "db": []}


def test_a_checkout_gives_every_root_though_one_is_broken(tfreach, write):
    done = tfreach.ingest(write({
        "versions.tf": 'terraform {\n  required_version = ">= 1"\n}\n',
        "bad/main.tf": 'provider "t" {}\nresource "t" {\n', "bad/backend.tf": s3("bad.tfstate"),
        "far/main.tf": root("a") + 'module "m" { source = "acme/m/aws" }\n',
        "local/main.tf": root("a"), "local/terraform.tfstate": raw_state("a"),
        "local/terraform.tfstate.d/dev/terraform.tfstate": raw_state("a", lineage="two"),
        "planned/main.tf": root("a"), "planned/plan.json": plan("a"),
        "pulled/main.tf": root("b"), "pulled/pulled.tfstate": raw_state("b", lineage="three")}), code=1)
    assert "error: bad: main.tf:" in done.stderr
    assert column(tfreach, "root") == {"far": "far", "local": "local", "local/terraform.tfstate.d/dev": "local",
                                       "planned": "planned", "pulled": "pulled"}


def test_a_new_revision_leaves_a_workspace_unchanged(tfreach, write):
    checkout = write({"net/main.tf": s3("net.tfstate", "a"), "CODEOWNERS": "/net/ @acme/netops\n"}, "repo")
    bucket = write(states({"net.tfstate": "a"}))
    for day, revision, status in (1, "a" * 40, "added"), (2, "b" * 40, "unchanged"):
        commit(checkout, revision)
        done = tfreach.json("ingest", "--at", f"2020-01-0{day}", bucket, "--source", checkout)
        assert done["workspaces"][0]["status"] == status
    now, = tfreach.json("status")["workspaces"]
    assert (now["root"], now["owner"], now["revision"]) == ("net", "@acme/netops", "b" * 40)
    assert "git.example.com/acme/infra" in now["repository"]
    assert tfreach.json("status", "--at", "2020-01-01")["workspaces"][0]["revision"] == "a" * 40
    (checkout / "CODEOWNERS").write_text("/net/ @acme/platform\n")
    tfreach.ingest(bucket, "--source", checkout)
    assert column(tfreach, "owner") == {"net": "@acme/platform"}
