"""Which exports become captures, and how one is taken back."""
import itertools
import os
import shutil
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta, timezone

import pytest
from made_up import change, plan, raw_state
from raw_states import cloud_id, reader, resource, state
from stored import addresses, error_of, history_of

FUTURE = "2999-01-01T00:00:00Z"


def date_in_the_future(tfreach, day):
    """Release 1.0.0 accepted any time."""
    was, now = (int(datetime.fromisoformat(time).timestamp() * 1000) for time in (day + "T00:00:00Z", FUTURE))
    with closing(sqlite3.connect(tfreach.db, isolation_level=None)) as store:
        store.execute("UPDATE capture SET captured_at = ? WHERE captured_at = ?", (now, was))
        tables = store.execute("SELECT name FROM sqlite_master WHERE name GLOB '*_history'").fetchall()
        for (table,), column in itertools.product(tables, ["valid_from", "valid_to"]):
            store.execute(f"UPDATE {table} SET {column} = ? WHERE {column} = ?", (now, was))


@pytest.mark.parametrize("names", [["a"], ["a", "b"]], ids=["the same plan", "another plan"])
def test_a_time_in_the_future_is_refused(tfreach, write, names):
    tfreach.ingest(write({"plan.json": plan("a", timestamp="2020-01-01T00:00:00Z")}))
    tree = write({"plan.json": plan(*names, timestamp=FUTURE)})
    for flags in ([], ["--force"], ["--at", "2998-01-01"]):
        assert "is in the future" in error_of(tfreach, tree, *flags)
    assert len(tfreach.sql("SELECT * FROM captures")) == 1
    tfreach.ingest(tree, "--at", "now")


def test_a_clock_that_is_a_little_ahead_and_the_time_of_a_file_do_no_harm(tfreach, write):
    soon = datetime.now(timezone.utc) + timedelta(minutes=10)
    tree = write({"a/plan.json": plan("a", timestamp=soon.isoformat()), "b/terraform.tfstate": raw_state("a")})
    os.utime(tree / "b/terraform.tfstate", (2**32, 2**32))
    tfreach.ingest(tree)
    assert max(row["captured_at"] for row in tfreach.sql("SELECT * FROM captures"))[:16] == soon.isoformat()[:16]


@pytest.mark.parametrize("earlier", [True, False], ids=["after others", "the only one"])
@pytest.mark.parametrize("capture", [FUTURE, FUTURE[:10], "latest"])
def test_a_capture_in_the_future_is_dropped(tfreach, write, earlier, capture):
    if earlier:
        tfreach.ingest(write({"terraform.tfstate": raw_state("a")}), "--at", "2020-01-01")
    mistake = write({"terraform.tfstate": raw_state("b", lineage="two", serial=9)})
    tfreach.ingest(mistake, "--at", "2020-01-02", "--force")
    date_in_the_future(tfreach, "2020-01-02")
    tree = write({"terraform.tfstate": raw_state("a")})
    assert f"`tfreach forget tree --capture {FUTURE}`" in error_of(tfreach, tree)
    assert tfreach.run("forget", "tree", "--capture", capture).stdout.startswith("tree: removed 1 capture")
    assert b"id-of-b" not in tfreach.db.read_bytes()
    assert tfreach.json("ingest", tree)["workspaces"][0]["status"] == ("unchanged" if earlier else "added")
    assert addresses(tfreach) == {"tree": ["t.a"]}


@pytest.mark.parametrize("dropped", range(4))
def test_the_history_is_as_if_the_capture_had_never_been(tfreach, examples, tmp_path, dropped):
    other = tmp_path / "other.db"
    for day, folder in enumerate(["estate", "estate-next-night", "estate", "estate"]):
        for db in [tfreach.db, other][:1 if day == dropped else 2]:
            tfreach.ingest(examples / folder, "--at", f"2020-01-0{day + 1}", "--db", db)
    tfreach.run("forget", "app", "network", "storage", "--capture", f"2020-01-0{dropped + 1}")
    assert history_of(tfreach.db) == history_of(other)


def test_the_dropped_export_can_be_ingested_again(tfreach, write):
    for day, name in enumerate("ab", 1):
        tree = write({"plan.json": plan(name, timestamp=f"2020-01-0{day}T00:00:00Z")})
        tfreach.ingest(tree)
    tfreach.run("forget", "tree", "--capture", "latest")
    assert addresses(tfreach) == {"tree": ["t.a"]}
    tfreach.ingest(tree)
    assert addresses(tfreach) == {"tree": ["t.b"]}


def test_a_link_that_was_stated_since_outlasts_the_capture(tfreach, write):
    tree = write({"net/terraform.tfstate": state(resource("aws_vpc.main", id=cloud_id("vpc", 1)), size="s"),
                  "app/terraform.tfstate": state(reader("s3", {"bucket": "b", "key": "k"}, {"size": "s"}))})
    for day in ("2020-01-01", "2020-01-02"):
        tfreach.ingest(tree, "--at", day)
    tfreach.run("link", "app:data.terraform_remote_state.up", "net")
    tfreach.run("forget", "app", "--capture", "latest")
    assert tfreach.sql("SELECT producer_workspace, evidence FROM links") == [
        {"producer_workspace": "net", "evidence": "stated"}]


@pytest.mark.parametrize("capture, message", [("2020-01-01", "several captures"), ("2020-01-02", "no capture")])
def test_forget_does_not_guess_the_capture(tfreach, write, capture, message):
    for hour in "12":
        tfreach.ingest(write({"plan.json": plan("a")}), "--at", f"2020-01-01T0{hour}:00:00Z")
    error = tfreach.run("forget", "tree", "--capture", capture, code=1).stderr
    assert message in error and "\n  2020-01-01T02:00:00Z\n  2020-01-01T01:00:00Z" in error
    assert len(tfreach.sql("SELECT * FROM captures")) == 2


@pytest.mark.parametrize("kept, lost", [
    (["state.json"], "plan and source"), (["terraform.tfstate"], "plan and source"), (["tfplan"], "plan"),
    (["plan.json"], "source"), (["plan.json", "graph.dot"], "source"), (["plan.json", "tfplan"], None)])
def test_a_poorer_input_is_a_warning_and_no_change(tfreach, examples, corpus, tmp_path, kept, lost):
    rich, poor = examples / "estate/storage", tmp_path / "storage"
    poor.mkdir()
    for name in kept:
        shutil.copy((corpus / "estate-other-forms/storage" if "state" in name else rich) / name, poor)
    tfreach.ingest(rich, "--at", "2020-01-01")
    told = tfreach.ingest(poor, "--at", "2020-01-02").stderr
    assert f"warning: storage: this export lacks the {lost} that" in told if lost else "lacks" not in told
    assert tfreach.json("diff", "--since", "2020-01-01")["changes"] == []
    assert "lacks" not in tfreach.ingest(poor, "--at", "2020-01-03").stderr
    assert "lacks" not in tfreach.ingest(rich, "--at", "2020-01-04").stderr
    assert tfreach.json("diff", "--since", "2020-01-03")["changes"] == []


def test_a_state_does_not_undo_a_pending_move(tfreach, write):
    moved = change("b", before={"id": "id-of-a"}, previous_address="t.a")
    tfreach.ingest(write({"plan.json": plan(moved)}, "plan/w"), "--at", "2020-01-01")
    tfreach.ingest(write({"terraform.tfstate": raw_state("a")}, "state/w"), "--at", "2020-01-02")
    assert tfreach.json("diff", "--since", "2020-01-01")["changes"] == []


def test_the_plan_comes_back_after_a_state_of_the_same_objects(tfreach, write):
    def planned(day, *names):
        return write({"plan.json": plan(*names, timestamp=f"2020-01-0{day}T00:00:00Z")}, "plan/w")

    tfreach.ingest(planned(2, "a"))
    tfreach.ingest(write({"terraform.tfstate": raw_state("a")}, "state/w"))
    assert "is older than the latest" in error_of(tfreach, planned(1, "a"))
    assert "is older than the latest" in error_of(tfreach, planned(3, "b"))
    assert "dated just after" in tfreach.ingest(planned(2, "a")).stderr
    assert tfreach.sql("SELECT inputs FROM workspaces") == [{"inputs": '["plan"]'}]
    assert tfreach.json("ingest", planned(2, "a"))["workspaces"][0]["status"] == "unchanged"
    assert len(tfreach.sql("SELECT * FROM captures")) == 3
