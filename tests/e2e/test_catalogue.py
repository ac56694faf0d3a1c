"""Provider facts: built in, imported, and learned from plans."""
import zipfile

import pytest

from made_up import change, plan, raw_state

SOURCE = 'resource "t" "a" {}\nresource "t" "b" { parent = t.a.id }\n'


@pytest.fixture
def effect(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": raw_state("a", "b"), "main.tf": SOURCE}, "mine"))
    return lambda: effect_in(tfreach, "mine")


def load(tfreach, write, facts, code=0, version="2.0.0"):
    text = f"tfreach-catalogue\t1\texample/t\t{version}\t3\nt\t{facts}\n"
    return tfreach.run("catalogue", "import", write({"t.tsv": text}, "facts") / "t.tsv", code=code)


def lock(version):
    return {".terraform.lock.hcl": f'provider "registry.terraform.io/example/t" {{ version = "{version}" }}\n'}


def require(constraint):
    entry = f't = {{ source = "example/t", version = "{constraint}" }}'
    return {"versions.tf": f"terraform {{\n  required_providers {{ {entry} }}\n}}\n"}


def state(**attributes):
    document = raw_state("a", "b")
    for resource in document["resources"]:
        resource["provider"] = 'provider["registry.terraform.io/example/t"]'
        resource["instances"][0]["attributes"].update(attributes)
    return {"terraform.tfstate": document, "main.tf": SOURCE}


def effect_in(tfreach, workspace, *flags):
    [found] = tfreach.json("blast", f"{workspace}:t.a", *flags)["effects"]
    return found["effect"], found["certainty"]


@pytest.fixture
def two_versions(tfreach, write):
    load(tfreach, write, "id:c--u parent:oRRn", version="1.4.0")
    load(tfreach, write, "id:c--u parent:oUUn region:oUUn")


def show_plan(tfreach, write, name, forces, day=1, version="2.0.0"):
    """Ingests a plan that changes the `parent` of t.x; with `forces` None, one that changes nothing."""
    changed = change("x", ["delete", "create"] if forces else ["update"],
                     {"id": "x", "parent": "1"}, {"id": "x", "parent": "2"})
    changed["change"]["replace_paths"] = [["parent"]] if forces else []
    document = plan("a", "b", "x" if forces is None else changed, timestamp=f"2020-01-0{day}T00:00:00Z",
                    configuration={})
    for entry in document["resource_changes"]:
        entry["provider_name"] = "registry.terraform.io/example/t"
    tfreach.ingest(write({"plan.json": document, "main.tf": SOURCE + 'resource "t" "x" {}', **lock(version)}, name))


def test_an_unknown_type_gives_a_possible_effect_and_says_so(tfreach, effect):
    assert effect() == ("replace", "possible")
    assert any("No catalogue has t," in limit for limit in tfreach.json("blast", "t.a")["coverage"]["limits"])


@pytest.mark.parametrize("letters, expected", [
    ("RR", ("replace", "certain")), ("UR", ("update", "certain")), ("CC", ("replace", "possible"))])
def test_an_imported_catalogue_applies_at_once(tfreach, write, effect, letters, expected):
    load(tfreach, write, f"id:c--u parent:o{letters}n")
    assert effect() == expected
    assert tfreach.json("catalogue")["providers"][0] == {
        "provider": "example/t", "version": "2.0.0", "types": 1, "types_in_schema": 3, "origin": "imported"}


@pytest.mark.parametrize("files, expected", [
    (lock("1.0.0"), ("replace", "certain")),
    (lock("2.3.0") | require(">= 1.0"), ("update", "certain")),
    (lock("1.0.0") | require("~> 2.0"), ("update", "certain")),
    (require("~> 1.1"), ("replace", "certain")),
    (require(">= 1.1"), ("replace", "possible")),
    ({".terraform.lock.hcl": "provider {"} | require("< 2"), ("replace", "certain")),
    ({}, ("replace", "possible")),
    (state(region=None), ("update", "certain")),
    (lock("3.0.0"), ("replace", "possible"))])
def test_a_workspace_gets_the_facts_of_its_own_version(tfreach, write, two_versions, files, expected):
    tfreach.ingest(write(state() | files, "mine"))
    assert effect_in(tfreach, "mine") == expected
    limits = tfreach.json("blast", "t.a")["coverage"]["limits"]
    assert any("No catalogue is of example/t 3.0.0" in limit for limit in limits) == (files == lock("3.0.0"))


def test_the_lock_file_of_a_saved_plan_comes_first(tfreach, write, two_versions):
    folder = write(state() | lock("2.0.0"), "mine")
    with zipfile.ZipFile(folder / "tfplan", "w") as saved:
        for name, text in {"tfplan": "", **lock("1.0.0")}.items():
            saved.writestr(name, text)
    tfreach.ingest(folder)
    assert effect_in(tfreach, "mine") == ("replace", "certain")


def test_an_upgrade_is_noticed_and_leaves_the_past_alone(tfreach, write, two_versions):
    show_plan(tfreach, write, "mine", None, day=1, version="1.0.0")
    show_plan(tfreach, write, "mine", None, day=2, version="2.0.0")
    assert effect_in(tfreach, "mine") == ("update", "certain")
    assert effect_in(tfreach, "mine", "--at", "2020-01-01T12:00:00Z") == ("replace", "certain")
    assert tfreach.sql("SELECT version, on_change FROM provider_facts WHERE path = 'parent'") == [
        {"version": "2.0.0", "on_change": "update"}]


def test_an_import_counts_at_the_next_ingest_of_the_same_files(tfreach, write):
    folder = write(state(), "mine")
    tfreach.ingest(folder)
    before = tfreach.sql("SELECT inputs_digest FROM workspace")
    load(tfreach, write, "id:c--u parent:oRRn")
    tfreach.ingest(folder)
    assert tfreach.sql("SELECT inputs_digest FROM workspace") != before


def test_plans_choose_the_likelier_effect_but_make_none_certain(tfreach, write):
    show_plan(tfreach, write, "mine", forces=False)
    assert effect_in(tfreach, "mine") == ("update", "possible")
    show_plan(tfreach, write, "mine", forces=True, day=2)
    assert effect_in(tfreach, "mine") == ("replace", "possible")
    assert tfreach.sql("SELECT path, observed FROM provider_facts WHERE type = 't'") == [
        {"path": "parent", "observed": "both"}]
    assert [(row["path"], row["observed"]) for row in tfreach.json("catalogue", "t")["facts"]] == [("parent", "both")]


@pytest.mark.parametrize("letters, forces", [("UU", True), ("RR", False)])
def test_a_plan_that_contradicts_a_fact_casts_doubt_on_it_there_and_from_then_on(tfreach, write, letters, forces):
    load(tfreach, write, f"id:c--u parent:o{letters}n")
    show_plan(tfreach, write, "other", None)
    for day, shown in enumerate([None, forces, None], start=1):
        show_plan(tfreach, write, "mine", shown, day)
    assert effect_in(tfreach, "mine") == ("replace", "possible")
    assert tfreach.json("blast", "mine:t.x", "--attribute", "parent")["subjects"][0]["certainty"] == "possible"
    assert effect_in(tfreach, "mine", "--at", "2020-01-01T12:00:00Z")[1] == "certain"
    assert effect_in(tfreach, "other")[1] == "certain"
    show_plan(tfreach, write, "mine", None, day=4, version="2.1.0")
    assert effect_in(tfreach, "mine")[1] == "certain"
    tfreach.run("forget", "mine", "--capture", "2020-01-02T00:00:00Z")
    assert effect_in(tfreach, "mine", "--at", "2020-01-03T12:00:00Z")[1] == "certain"
    assert tfreach.sql("SELECT * FROM provider_facts WHERE observed NOT NULL") == []


def test_a_bad_catalogue_names_its_line_and_changes_nothing(tfreach, write, effect):
    load(tfreach, write, "id:c--u parent:oUUn")
    assert "t.tsv:2: fact 2 is not of the form path:ABCD" in load(tfreach, write, "id:c--u parent:oXXn", code=1).stderr
    assert effect() == ("update", "certain")


def test_the_built_in_facts_need_no_store(tfreach):
    facts = {row["path"]: row for row in tfreach.json("catalogue", "aws_subnet")["facts"]}
    assert (facts["vpc_id"]["on_unknown"], facts["tags"]["on_change"], facts["arn"]["role"]) == (
        "replace", "update", "computed")
    assert "aws_subnet" in tfreach.run("catalogue", "aws_subnett", code=1).stderr.split("Nearest:")[1]
    assert not tfreach.db.exists()
