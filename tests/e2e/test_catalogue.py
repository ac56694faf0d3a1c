"""Provider facts: built in, imported, and learned from plans."""
import pytest

from made_up import change, plan, raw_state

HEADER = "tfreach-catalogue\t1\texample/t\t2.0.0\t3\n"
SOURCE = 'resource "t" "a" {}\nresource "t" "b" { parent = t.a.id }\n'


@pytest.fixture
def effect(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": raw_state("a", "b"), "main.tf": SOURCE}, "mine"))

    def of_b():
        [found] = tfreach.json("blast", "mine:t.a")["effects"]
        return found["effect"], found["certainty"]
    return of_b


def load(tfreach, write, facts, code=0):
    return tfreach.run("catalogue", "import", write({"t.tsv": f"{HEADER}t\t{facts}\n"}, "facts") / "t.tsv", code=code)


def show_plan(tfreach, write, name, forces):
    changed = change("x", ["delete", "create"] if forces else ["update"],
                     {"id": "x", "parent": "1"}, {"id": "x", "parent": "2"})
    changed["change"]["replace_paths"] = [["parent"]] if forces else []
    tfreach.ingest(write({"plan.json": plan(changed)}, name))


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


def test_plans_choose_the_likelier_effect_but_make_none_certain(tfreach, write, effect):
    show_plan(tfreach, write, "updated", forces=False)
    assert effect() == ("update", "possible")
    show_plan(tfreach, write, "forced", forces=True)
    assert effect() == ("replace", "possible")
    assert tfreach.sql("SELECT path, observed FROM provider_facts WHERE type = 't'") == [
        {"path": "parent", "observed": "both"}]


@pytest.mark.parametrize("letters, forces", [("UU", True), ("RR", False)])
def test_a_plan_that_contradicts_a_fact_casts_doubt_on_it(tfreach, write, effect, letters, forces):
    load(tfreach, write, f"id:c--u parent:o{letters}n")
    assert effect()[1] == "certain"
    show_plan(tfreach, write, "other", forces)
    assert effect() == ("replace", "possible")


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
