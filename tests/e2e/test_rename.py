"""`tfreach rename`, and what an ingest makes of a known state under a new name."""
import shutil

import pytest
from made_up import plan, raw_state
from raw_states import cloud_id, reader, resource, state
from source_text import s3_backend
from stored import addresses, history_of

S3 = s3_backend("k")
LOCAL = 'terraform {\n  backend "local" {\n    path = "state/terraform.tfstate"\n  }\n}\n'


def captures(tfreach):
    return {row["workspace"]: row["n"] for row in tfreach.sql("SELECT workspace, count(*) n FROM captures GROUP BY 1")}


def planned(folder, backend, *names):
    source = backend + "".join(f'resource "t" "{name}" {{}}\n' for name in names)
    return {f"{folder}/plan.json": plan(*names), f"{folder}/main.tf": source}


@pytest.mark.parametrize("tree", ["exports", "next-night"], ids=["in place", "in another tree"])
def test_a_renamed_directory_keeps_its_history_and_links(tfreach, examples, tmp_path, tree):
    tfreach.ingest(shutil.copytree(examples / "estate", tmp_path / "exports"), "--at", "2020-01-01")
    links = len(tfreach.sql("SELECT * FROM links WHERE kind = 'remote_state'"))
    shutil.rmtree(tmp_path / tree, ignore_errors=True)
    exports = shutil.copytree(examples / "estate-next-night", tmp_path / tree)
    (exports / "network").rename(exports / "core")
    core = tfreach.json("ingest", exports, "--at", "2020-01-02")["workspaces"][1]
    assert (core["workspace"], core["renamed_from"], core["status"]) == ("core", "network", "changed")
    assert "renamed from network" in core["notices"][0]
    assert captures(tfreach) == {"app": 2, "core": 2, "storage": 2}
    assert len(tfreach.sql("SELECT * FROM links WHERE kind = 'remote_state'")) == links
    changes = tfreach.json("diff", "core", "--since", "2020-01-01")["changes"]
    assert [row["change"] for row in changes] == ["replaced"] * 3
    assert len(tfreach.json("lint", "--rule", "dangling-id")["findings"]) == 1


@pytest.mark.parametrize("old, new, path", [("a/terraform.tfstate", "b/terraform.tfstate", ""),
                                            ("a.tfstate", "b.tfstate", ""),
                                            ("a/terraform.tfstate", "b/terraform.tfstate", "b")])
def test_the_lineage_shows_a_rename_too(tfreach, write, old, new, path):
    tree = write({old: raw_state("a"), "other.tfstate": raw_state("x", lineage="other")})
    tfreach.ingest(tree)
    (tree / old).unlink()
    if "/" in old:
        (tree / "a").rmdir()
    write({new: raw_state("a", "b", serial=2)})
    assert "b: renamed from a, which has the same state lineage" in tfreach.ingest(tree / path).stderr
    assert captures(tfreach)["b"] == 2 and "a" not in captures(tfreach)


@pytest.mark.parametrize("paths", [[""], ["copy"], ["../elsewhere/copy"]])
def test_a_copy_is_told_of_and_is_no_rename(tfreach, write, paths):
    tree = write({"net/terraform.tfstate": raw_state("a")})
    tfreach.ingest(tree)
    for root in ("tree", "elsewhere"):
        write({"copy/terraform.tfstate": raw_state("a")}, root)
    told = tfreach.ingest(*(tree / path for path in paths)).stderr
    assert "warning: copy: net has the same state lineage" in told and "tfreach rename" in told
    assert set(captures(tfreach)) == {"copy", "net"}


@pytest.mark.parametrize("before, after", [
    (planned("dev", S3, "a"), planned("prod", S3, "b")),
    (planned("one", LOCAL, "a"), planned("two", LOCAL, "a")),
    (planned("net", S3, "a"), planned("one", S3, "a") | planned("two", S3, "a")),
    (planned("one", S3, "a") | planned("two", S3, "a"), planned("net", S3, "a")),
    ({"net/terraform.tfstate": raw_state("a", serial=5)}, {"stale/terraform.tfstate": raw_state("a", serial=4)}),
    (planned("net", S3, "a"), planned("empty", S3)),
], ids=["Terraform workspaces", "local paths", "two new names", "two old names", "an older state", "no objects"])
def test_what_only_looks_like_a_rename(tfreach, write, before, after):
    tree = write(before)
    tfreach.ingest(tree)
    shutil.rmtree(tree)
    assert "renamed from" not in tfreach.ingest(write(after)).stderr
    assert captures(tfreach) == {name.split("/")[0]: 1 for name in before | after}


def test_a_workspace_whose_export_failed_has_not_gone(tfreach, write):
    tfreach.ingest(write(planned("net", S3, "a")))
    tfreach.ingest(write({"net/plan.json": ""} | planned("copy", S3, "a")), code=1)
    assert captures(tfreach) == {"copy": 1, "net": 1}


@pytest.mark.parametrize("nights", ["oonn", "nnoo", "onon", "obbn"])
def test_rename_joins_two_names_of_one_state(tfreach, examples, tmp_path, nights):
    """A night is ingested under the old name, the new one or both."""
    whole = tmp_path / "whole.db"
    for day, (names, folder) in enumerate(zip(nights, ["estate", "estate", "estate-next-night", "estate"]), 1):
        words = [examples / folder / "network", "--at", f"2020-01-0{day}", "--workspace"]
        for name in {"o": ["a/net"], "n": ["b/net"], "b": ["a/net", "b/net"]}[names]:
            tfreach.ingest(*words, name)
        tfreach.ingest(*words, "b/net", "--db", whole)
    assert tfreach.run("rename", "a/net", "b/net").stdout == (
        "Renamed a/net to b/net and joined their histories, with 4 captures.\n")
    assert history_of(tfreach.db) == history_of(whole)
    assert tfreach.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]


def test_a_store_with_both_names_is_told_the_cure(tfreach, write):
    tree = write(planned("net", S3, "a") | planned("core", S3, "a"))
    tfreach.ingest(tree)
    shutil.rmtree(tree / "net")
    assert "run `tfreach rename net core`" in tfreach.ingest(tree).stderr
    tfreach.run("rename", "net", "core")
    assert tfreach.ingest(tree).stderr == ""


def test_stated_links_follow_both_ends(tfreach, write):
    tree = write({"net/terraform.tfstate": state(resource("aws_vpc.main", id=cloud_id("vpc", 1)), size="s"),
                  "app/terraform.tfstate": state(reader("s3", {"bucket": "b", "key": "k"}, {"size": "s"}))})
    tfreach.ingest(tree, "--at", "2020-01-01")
    tfreach.run("link", "app:data.terraform_remote_state.up", "net")
    tfreach.run("link", "app", "net")
    assert tfreach.json("rename", "net", "core")["workspaces"] == [
        {"workspace": "core", "renamed_from": "net", "joined": False, "captures": 1}]
    tfreach.run("rename", "app", "web")
    for _ in ("at once", "after the next ingest"):
        for at in ("2020-01-01", "now"):
            assert tfreach.sql("SELECT dependent, dependency, kind FROM workspace_edges ORDER BY 3", "--at", at) == [
                {"dependent": "web", "dependency": "core", "kind": kind} for kind in ("order", "remote_state")]
        tfreach.ingest(tree)
    assert captures(tfreach) == {"core": 3, "web": 3}


@pytest.mark.parametrize("words, message", [
    (["a", "b"], "has another state lineage"), (["a", "c"], "manages other objects"), (["a", "a"], "already"),
    (["a", ""], "is empty"), (["nowhere", "d"], "no workspace is called nowhere")])
def test_rename_refuses_a_mistake(tfreach, write, words, message):
    tfreach.ingest(write({"a/terraform.tfstate": raw_state("a"), "b/terraform.tfstate": raw_state("a", lineage="two"),
                          "c/plan.json": plan("c")}))
    assert message in tfreach.run("rename", *words, code=1).stderr
    assert captures(tfreach) == {"a": 1, "b": 1, "c": 1}


def test_force_joins_any_two(tfreach, write):
    for day, name in enumerate("ab", 1):
        tfreach.ingest(write({"plan.json": plan(name)}, name), "--at", f"2020-01-0{day}")
    tfreach.run("rename", "a", "b", "--force")
    assert addresses(tfreach) == {"b": ["t.b"]}
    assert tfreach.sql("SELECT workspace, address FROM instances", "--at", "2020-01-01") == [
        {"workspace": "b", "address": "t.a"}]
