"""What is stored, against what real exports say when read here with none of the product's code."""
import csv
import json
import re

import pytest
from stored import reachability, rows, stored_bytes

REFUSED = {"invalid/plan.json": "damaged", "6-terragrunt-multiplan/plan.json": "several plans"}


def first_document(path):
    text = path.read_text()
    return json.JSONDecoder().raw_decode(text, re.search(r"^\s*\{", text, re.MULTILINE).end() - 1)[0]


def path_text(steps):
    return "".join(f".{step}" if re.fullmatch(r"[A-Za-z_][\w-]*", str(step)) else f"[{json.dumps(step)}]"
                   for step in steps).lstrip(".")


def essence(value):
    """A value without what is empty, and without order."""
    if isinstance(value, dict):
        return sorted((key, essence(part)) for key, part in value.items()
                      if essence(part) and key != "latest_restorable_time")
    return sorted(repr(essence(item)) for item in value) if isinstance(value, list) else value


def is_noise(drift):
    return drift["after"] and drift["before"] != drift["after"] and essence(drift["before"]) == essence(drift["after"])


def check_plan(tfreach, workspace, plan):
    columns = "actions, action_reason, previous_address, importing, drift"
    query = f"SELECT address, deposed, {columns} FROM instances WHERE workspace = ?"
    stored = {row[:2]: row[2:] for row in rows(tfreach, query, workspace)}
    drift = {(one["address"], one.get("deposed")): ",".join(one["change"]["actions"])
             for one in plan.get("resource_drift", [])
             if one["change"]["actions"] != ["no-op"] and not is_noise(one["change"])}
    listed, forced = {}, set()
    for one in plan.get("resource_changes") or []:
        key, change = (one["address"], one.get("deposed")), one["change"]
        listed[key] = (",".join(change["actions"]) or None, one.get("action_reason"), one.get("previous_address"),
                       bool(change.get("importing")), drift.get(key))
        forced |= {(one["address"], path_text(path)) for path in change.get("replace_paths") or []}
    assert {key: stored.get(key) for key in listed} == listed, workspace
    assert not any(row[0] for key, row in stored.items() if key not in listed), workspace
    assert {key: row[-1] for key, row in stored.items() if row[-1]} == drift, workspace
    query = "SELECT address, path FROM changes WHERE workspace = ? AND forces_replacement"
    assert set(rows(tfreach, query, workspace)) == forced, workspace
    results = set(rows(tfreach, "SELECT address, status FROM conditions WHERE workspace = ?", workspace))
    assert results == {(one["address"]["to_display"], one["status"]) for one in plan.get("checks", [])} or (
        "condition_results" in plan and results), workspace
    return len(listed)


def test_our_own_plans_are_stored_as_they_are_written(tfreach, write, examples, corpus):
    paths = [*examples.glob("*/*/plan.json"), *examples.glob("proposed/*.json"), *corpus.glob("*/*/plan.json")]
    tfreach.ingest(write({f"{number}/plan.json": path.read_bytes() for number, path in enumerate(paths)}))
    assert sum(check_plan(tfreach, str(number), first_document(path)) for number, path in enumerate(paths)) > 300


def test_every_public_file_loads_with_its_count(tfreach, write, shared):
    folder = shared / "corpus" / "public"
    sources = list(csv.DictReader((folder / "SOURCES.tsv").read_text().splitlines(), delimiter="\t"))
    assert sources
    tree = write({f"{number}/export": (folder / one["file"]).read_bytes() for number, one in enumerate(sources)})
    answers = tfreach.json("ingest", tree, code=1)["workspaces"]
    assert len(answers) == len(sources)
    for answer in answers:
        name = answer["workspace"]
        source = sources[int(name.split("/")[0])]
        refusal = REFUSED.get("/".join(source["file"].split("/")[-2:]))
        if refusal:
            assert refusal in answer["error"]
        elif source["kind"] == "dot":
            assert rows(tfreach, "SELECT count(*) > 0, count(cycle) FROM nodes WHERE workspace = ?", name) == [(1, 0)]
        elif source["kind"] == "plan":
            assert check_plan(tfreach, name, first_document(folder / source["file"])) == int(
                source["resource_instances"])
        else:
            count = rows(tfreach, "SELECT count(*) FROM instances WHERE workspace = ?", name)
            assert count == [(int(source["resource_instances"]),)], source["file"]


@pytest.mark.parametrize("workspace", ["network", "storage", "app"])
def test_every_form_of_the_estate_gives_the_same_reachability(tfreach, examples, corpus, workspace):
    first, other = examples / "estate" / workspace, corpus / "estate-other-forms" / workspace
    forms = {"all": [first], "other": [other], "source": [first / "main.tf"], "plan": [first / "plan.json"],
             "plan+dot": [first / "plan.json", first / "graph.dot"], "dot": [first / "graph.dot"],
             "resource-dot": [other / "graph-resources.dot"], "state": [other / "state.json"],
             "raw": [other / "terraform.tfstate"]}
    for name, paths in forms.items():
        tfreach.ingest("--workspace", name, *paths)
    expected = reachability(tfreach, "all")
    assert expected
    for name in "other", "source", "plan+dot", "dot", "resource-dot":
        assert reachability(tfreach, name) == expected, name
    # A state lists no dependencies for a data source, and none of a block without instances.
    managed = {node for node, in rows(tfreach, "SELECT node FROM instances WHERE mode = 'managed'")}
    for name in "plan", "state", "raw":
        assert {pair for pair in reachability(tfreach, name) ^ expected if set(pair) <= managed} == set(), name
    assert b"CANARY-variable-default" not in stored_bytes(tfreach)
