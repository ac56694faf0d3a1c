"""Under --json, a failure is one JSON document on standard output, as well as text on standard error."""
import json

import pytest


@pytest.mark.parametrize("words, code", [
    ([], "usage"),
    (["stats"], "usage"),
    (["status", "--nope"], "usage"),
    (["show"], "usage"),
    (["status", "--format", "csv"], "usage"),
    (["status", "--at", "soon"], "usage"),
    (["blast", "aws_vpc.main", "--action", "paint"], "usage"),
    (["blast", "aws_vpc.main", "--attribute", "cidr_blok"], "usage"),
    (["status", "--db", "absent.db"], "store"),
    (["status", "nowhere"], "not_found"),
    (["status", "--at", "1999-01-01"], "not_found"),
    (["show", 'aws_vpc."é\\'], "not_found"),
    (["schema", "nothing"], "not_found"),
    (["discover", "absent"], "input"),
    (["sql", "DELETE FROM workspace"], "sql"),
    (["sql", "SELECT json(column1) FROM (VALUES ('1'), ('{'))"], "sql"),
    (["sql", "SELECT hex(zeroblob(400000000))"], "limit"),
])
def test_a_failure_has_a_code_and_the_same_message(estate, tmp_path, words, code):
    done = estate.run(*words, "--json", code=1, cwd=tmp_path)
    message = done.stderr.removeprefix("error: ").removesuffix("\n")
    assert json.loads(done.stdout) == {"format_version": "1.0", "error": {"code": code, "message": message}}


@pytest.mark.parametrize("words, is_json", [
    (["--format", "json", "nope"], True), (["nope", "--format=json"], True), (["nope"], False),
    (["nope", "--format", "json", "--format", "csv"], False), (["show", "--", "--json"], False)])
def test_only_those_who_ask_for_json_get_it(estate, words, is_json):
    printed = estate.run(*words, code=1).stdout
    assert json.loads(printed)["error"]["code"] == "usage" if is_json else printed == ""


def test_an_ambiguous_subject(tfreach, write):
    state = {"version": 4, "resources": [{"mode": "managed", "type": "a_b", "name": "c", "instances": [{}]}]}
    tfreach.ingest(write({f"{name}/terraform.tfstate": {**state, "lineage": name} for name in "xy"}))
    assert tfreach.json("show", "a_b.c", code=1)["error"]["code"] == "ambiguous"


def test_an_answer_that_breaks_off_after_it_began_is_still_one_document(estate):
    answer = estate.json("sql", """WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)
                                   SELECT i, printf('%.1000000c', 'a'), json(iif(i < 7, '1', '{')) FROM n""", code=1)
    assert answer["error"] == {"code": "sql", "message": "SQL: malformed JSON"}
    assert answer["rows"] and [row["i"] for row in answer["rows"]] == list(range(1, len(answer["rows"]) + 1))


def test_an_ingest_that_fails_in_part_has_its_answer_and_an_error(tfreach, write):
    good = {"version": 4, "resources": []}
    tree = write({"a/terraform.tfstate": good, "b/terraform.tfstate": '{"version": 4,'})
    answer = tfreach.json("ingest", tree, code=1)
    assert len(answer["workspaces"]) == 2
    assert answer["error"] == {"code": "input", "message": answer["workspaces"][1]["error"]}
    assert "error" not in tfreach.json("ingest", write({"terraform.tfstate": good}, root="other"))
