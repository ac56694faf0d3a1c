"""Which files make a workspace, what it is called, and what a run prints."""
import gzip
import json
import os
import subprocess

import pytest
from made_up import graph, plan, raw_state, state
from source_text import s3_backend
from stored import addresses, error_of, rows
from terminal import on_terminal

SOURCE = 'resource "t" "a" {}\n'


def inputs(tfreach):
    return {name: json.loads(kinds) for name, kinds in rows(tfreach, "SELECT workspace, inputs FROM workspaces")}


@pytest.mark.parametrize("files, expected", [
    ({"plan.json": plan("a"), "graph.dot": graph("a"), "main.tf": SOURCE}, {"tree": ["plan", "dot", "source"]}),
    ({"prod/net/out": plan("a"), "prod/net/deps.txt": graph("a"), "dev/x.json": state("a")},
     {"prod/net": ["plan", "dot"], "dev": ["state"]}),
    ({"w/plan.json": plan("a"), "w/state.json": state("a"), "w/terraform.tfstate": raw_state("a")},
     {"w": ["plan", "state"]}),
    ({"w/a.json": plan("a"), "w/a.dot": graph("a"), "w/b.json.gz": gzip.compress(json.dumps(plan("b")).encode())},
     {"w/a": ["plan", "dot"], "w/b": ["plan"]}),
    ({"a.json": state("a"), "b.json": state("b")}, {"a": ["state"], "b": ["state"]}),
    ({"prod/network.tfstate": raw_state("a"), "dev/terraform.tfstate": raw_state("a")},
     {"prod/network": ["state"], "dev": ["state"]}),
    ({"main.tf": SOURCE, "modules/m/main.tf": SOURCE}, {"tree": ["source"]}),
    ({"w/graph.dot": graph("a"), "modules/m/main.tf": SOURCE}, {"w": ["dot"]}),
    ({"w/plan.json": plan("a"), "w/.terraform/terraform.tfstate": "", "w/terraform.tfstate.backup": "",
      ".git/plan.json": "", "w/.terragrunt-cache/x/plan.json": ""}, {"w": ["plan"]}),
    ({"w/plan.json": plan("a"), "w/package.json": {"version": "1.0"}, "w/backup-plan.json": {"rules": []},
      "w/README.md": "```\n" + json.dumps(plan("b")), "w/lambda.zip": b"PK\x03\x04" + bytes(99), "w/list.json": "[{",
      "graph.dot": 'digraph {\n\t"w" ;\n}\n'}, {"w": ["plan"]}),
])
def test_the_workspaces_of_a_tree(tfreach, write, files, expected):
    tfreach.ingest(write(files))
    assert inputs(tfreach) == expected


@pytest.mark.parametrize("name", ["plan.json", "state.json", "x.tfstate", "x.dot", "tfplan", "plan.json.gz"])
@pytest.mark.parametrize("text", ["", "Error: no credentials\n"])
def test_a_name_that_promises_an_export_must_hold_one(tfreach, write, name, text):
    assert f"w/{name}: line 1, column 1" in error_of(tfreach, write({f"w/{name}": text}))


def test_files_that_may_have_been_meant_get_a_notice(tfreach, write):
    done = tfreach.ingest(write({"plan.json": plan("a"), "prod.json": "", "old.json.xz": b"\xfd7zXZ\0", "empty.txt": "",
                                 "check.json": {"valid": True, "error_count": 0}}))
    assert [line.split("/")[-1].split(":")[0] for line in done.stderr.splitlines()] == [
        "check.json", "old.json.xz", "prod.json"]


def test_finding_nothing_is_an_error(tfreach, write):
    assert "found no plan" in tfreach.ingest(write({"notes.txt": "hello"}), code=1).stderr
    assert "a PATH is empty" in tfreach.ingest("", code=1).stderr
    assert not tfreach.db.exists()


def test_a_missing_path_fails_alone(tfreach, write):
    done = tfreach.ingest("nowhere", write({"plan.json": plan("a")}), code=1)
    assert done.stderr == "error: nowhere: cannot be read: No such file or directory\n"
    assert addresses(tfreach) == {"tree": ["t.a"]}


def test_a_place_keeps_its_name_however_it_is_reached(tfreach, write, tmp_path):
    tree = write({"prod/net/plan.json": plan("a"), "prod/db.tfstate": raw_state("a")})
    tfreach.ingest(tree)
    (tmp_path / "link").symlink_to(tree / "prod")
    for path in tmp_path, tree / "prod/net/", tree / "prod/net/plan.json", tree / "prod/db.tfstate", tmp_path / "link":
        tfreach.ingest(path)
    tfreach.ingest(".", cwd=tree / "prod/net")
    tfreach.ingest(tree, tree / "prod")
    assert set(addresses(tfreach)) == {"prod/net", "prod/db"}


def test_a_plan_keeps_its_name_when_its_neighbour_goes(tfreach, write):
    tree = write({"w/a.json": plan("a"), "w/b.json": plan("b")})
    tfreach.ingest(tree)
    (tree / "w/b.json").unlink()
    for _ in range(2):
        tfreach.ingest(tree)
    assert set(addresses(tfreach)) == {"w/a", "w/b"}


def test_plan_json_keeps_its_name_when_a_neighbour_comes(tfreach, write):
    tfreach.ingest(write({"w/plan.json": plan("a"), "w/plan.json.tmp": plan("c")}))
    tfreach.ingest(write({"w/destroy.json": plan("b")}))
    assert addresses(tfreach) == {"w": ["t.a"], "w/destroy": ["t.b"]}


def test_root_names_a_subdirectory_as_the_whole_tree_would(tfreach, write, tmp_path):
    tree = write({"prod/net/plan.json": plan("a"), "dev/plan.json": plan("a")})
    tfreach.ingest("--root", tree, tree / "prod/net")
    assert set(addresses(tfreach)) == {"prod/net"}
    assert "is not inside --root" in tfreach.ingest("--root", tree / "dev", tree / "prod", code=1).stderr
    assert "was ingested as prod/net" in tfreach.ingest("--root", tmp_path, tree / "prod").stderr


def test_workspace_names_one_and_gathers_its_files(tfreach, write):
    tree = write({"a/x.json": plan("a"), "b/y.dot": graph("a"), "source/main.tf": SOURCE})
    tfreach.ingest("--workspace", "one", tree / "a/x.json", tree / "b/y.dot", tree / "source")
    tfreach.ingest("--workspace", "two", "-", tree / "b/y.dot", stdin=json.dumps(plan("a")))
    tfreach.ingest("--workspace", "three", tree / "a")
    tfreach.ingest(tree / "a")
    assert inputs(tfreach) == {"one": ["plan", "dot", "source"], "two": ["plan", "dot"], "three": ["plan"]}
    assert "the paths hold 2" in tfreach.ingest("--workspace", "x", tree, code=1).stderr


@pytest.mark.parametrize("encode", [str.encode, lambda text: gzip.compress(text.encode("utf-16"))])
def test_standard_input(tfreach, encode):
    tfreach.ingest("-", stdin=encode(json.dumps(plan("a"))))
    assert "standard input: line 1, column 1: the file is empty" in error_of(tfreach, "-")
    assert addresses(tfreach) == {"stdin": ["t.a"]}


def test_a_saved_plan_alone_gives_its_state_and_source(tfreach, examples):
    assert "terraform show -json" in tfreach.ingest("-", stdin=(examples / "estate/network/tfplan").read_bytes()).stderr
    assert inputs(tfreach) == {"stdin": ["state", "source"]}


@pytest.mark.parametrize("name", ["env:/dev", "it's \"a\" b", "zürich", "-x"])
def test_any_directory_name_can_be_asked_about(tfreach, write, name):
    tfreach.ingest(write({f"{name}/plan.json": plan("a"), "other/plan.json": plan("a")}))
    assert set(addresses(tfreach)) == {name, "other"}
    tfreach.run("dependents", "--", f"{name}:t.a")


def test_a_name_that_is_not_utf_8_leaves_the_json_valid(tfreach, write):
    tree = write({os.fsdecode(b"caf\xe9/plan.json"): plan("a")})
    done = subprocess.run([tfreach.binary, "--db", tfreach.db, "ingest", "--json", tree], capture_output=True)
    assert json.loads(done.stdout.decode())["workspaces"][0]["status"] == "added"


def test_two_workspaces_of_one_name_need_force(tfreach, write):
    tree = write({"prod/net/plan.json": plan("a"), "dev/net/plan.json": plan("b")})
    paths = tree / "prod/net", tree / "dev/net"
    assert "two workspaces have this name" in tfreach.ingest(*paths, code=1).stderr
    assert addresses(tfreach) == {}
    tfreach.ingest("--force", *paths)
    assert addresses(tfreach) == {"net": ["t.b"]}


def with_backend(key, name):
    return {"plan.json": plan(name), "main.tf": s3_backend(key) + f'resource "t" "{name}" {{}}\n'}


@pytest.mark.parametrize("first, second, reason, forced", [
    ({"terraform.tfstate": raw_state("a")}, {"terraform.tfstate": raw_state("b", lineage="two")}, "lineage", ["t.b"]),
    (with_backend("one", "a"), with_backend("two", "b"), "backend", ["t.b"]),
    ({"plan.json": plan("a")}, {"graph.dot": graph("a")}, "no plan or state", []),
    ({"plan.json": plan("a")}, {"main.tf": SOURCE}, "no plan or state", []),
])
def test_a_doubtful_successor_needs_force(tfreach, write, first, second, reason, forced):
    tfreach.ingest(write(first, "first/w"))
    error = error_of(tfreach, write(second, "second/w"))
    assert reason in error and "--force" in error
    assert addresses(tfreach) == {"w": ["t.a"]}
    tfreach.ingest("--force", write(second, "second/w"))
    assert addresses(tfreach) == {"w": forced}


def test_the_capture_time_is_the_plans_unless_given(tfreach, write):
    tree = write({"plan.json": plan("a", timestamp="2025-03-01T10:00:00Z")})
    tfreach.ingest(tree)
    tfreach.ingest("--at", "2025-03-02T00:00:00Z", tree)
    assert rows(tfreach, "SELECT captured_at FROM captures") == [("2025-03-01T10:00:00Z",), ("2025-03-02T00:00:00Z",)]


def test_the_summary_counts_each_outcome_and_jobs_change_nothing(tfreach, write):
    tfreach.ingest("-j1", write({f"w{n}/plan.json": plan("a") for n in range(30)}))
    done = tfreach.ingest("-j8", write({"w1/plan.json": plan("a", "b"), "w2/plan.json": "", "x/plan.json": plan("a")}),
                          code=1)
    assert done.stdout == (f"Ingested 30 workspaces with 31 instances into {tfreach.db}: "
                           "1 added, 1 changed, 28 unchanged, 1 failed.\n")
    assert "\x1b" not in done.stderr and "\r" not in done.stderr


def test_a_terminal_shows_a_bar_and_is_left_with_the_messages(tfreach, write):
    tree = write({"a/plan.json": plan("a"), "b/plan.json": ""})
    shown = on_terminal(tfreach, "ingest", tree, NO_COLOR="1")
    assert "] 0/2 workspaces" in shown and "#" * 15 + " " * 15 + "] 1/2 workspaces" in shown
    left = [line.split("\r\x1b[K")[-1] for line in shown.split("\n")]
    assert [line.split()[0] for line in left if line] == ["error:", "Ingested"]
