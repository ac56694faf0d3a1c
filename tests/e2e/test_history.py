"""diff, history and --at."""
import shutil
from datetime import datetime, timedelta, timezone

import pytest
from graph_inputs import T, resources

OLD_GROUP, NEW_GROUP = "sg-dc8687a217602812b", "sg-96753fdc67daf9b9e"
REPLACED = ["aws_security_group.bastion", 'module.private.aws_route_table_association.this["eu-west-2a"]',
            'module.private.aws_subnet.this["eu-west-2a"]']


def state(objects):
    """A raw state, from {name or type.name: id}."""
    return {"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "l", "resources": [
        {"mode": "managed", "type": name.rpartition(".")[0] or "terraform_data", "name": name.rpartition(".")[2],
         "provider": 'provider["terraform.io/builtin/terraform"]', "instances": [{"attributes": {"id": cloud_id}}]}
        for name, cloud_id in objects.items()]}


@pytest.fixture
def night(tfreach, write):
    """night(time, objects) ingests a state; a number is that day of January 2026, at 02:00."""
    def ingest(time, objects, source=None, name="w"):
        files = {"terraform.tfstate": state(objects)} | ({"main.tf": source} if source else {})
        at = f"2026-01-{time:02}T02:00:00Z" if isinstance(time, int) else time
        tfreach.ingest(write(files, name), "--at", at)
    return ingest


@pytest.fixture
def two_nights(tfreach, examples):
    tfreach.ingest(examples / "estate", "--at", "2026-01-01T02:00:00Z")
    tfreach.ingest(examples / "estate-next-night", "--at", "2026-01-02T02:00:00Z")
    return tfreach


def changes(tfreach, since, *flags):
    return [(row["change"], row["address"].removeprefix(T))
            for row in tfreach.json("diff", "--since", since, *flags)["changes"]]


def events(tfreach, *args):
    return [(int(row["time"][8:10]), row["change"], row["address"].removeprefix(T), row["cloud_id"])
            for row in tfreach.json("history", *args)["events"]]


def test_the_next_night_has_three_replacements(two_nights):
    rows = two_nights.json("diff", "--since", "2026-01-01", "--detailed-exitcode", code=2)["changes"]
    assert [(row["workspace"], row["address"], row["change"]) for row in rows] == [
        ("app", "aws_vpc_security_group_ingress_rule.ssh", "link_removed"),  # it has the old group's id pasted in
        ("app", "check.spread", "condition_changed"), *(("network", address, "replaced") for address in REPLACED)]
    assert (rows[2]["previous_id"], rows[2]["cloud_id"]) == (OLD_GROUP, NEW_GROUP)
    assert changes(two_nights, "2026-01-01", "storage") == []


def test_an_id_that_is_gone_says_when_and_what_took_its_place(two_nights):
    for subject in (OLD_GROUP, NEW_GROUP, "network:" + REPLACED[0]):
        assert events(two_nights, subject) == [(1, "first_seen", REPLACED[0], OLD_GROUP),
                                               (2, "replaced", REPLACED[0], NEW_GROUP)]
    dependents = two_nights.run("dependents", OLD_GROUP)
    assert "network:aws_security_group.bastion" in dependents.stdout
    assert "is gone" in dependents.stderr and "who still holds it" in dependents.stderr


QUESTIONS = [["status"], ["show", "network:aws_security_group.bastion"], ["dependents", OLD_GROUP],
             ["dependencies", "app:module.service"], ["path", "app:module.service", "network:aws_vpc.main"], ["cycles"],
             ["waves", "app"], ["graph"], ["moves"], ["history", OLD_GROUP], ["conditions"],
             ["diff", "--since", "2025-12-01"], ["sql", "SELECT * FROM instances"], ["sql", "SELECT * FROM links"],
             ["sql", "SELECT * FROM resource_edges"], ["sql", "SELECT * FROM attributes ORDER BY 1, 2, 4, 5"],
             ["lint"], ["find", OLD_GROUP], ["blast", OLD_GROUP], ["why", "storage:aws_db_subnet_group.orders"]]


def test_at_gives_the_answers_of_that_night(two_nights, examples, tmp_path):
    first = ["--db", tmp_path / "first.db"]
    two_nights.ingest(examples / "estate", "--at", "2026-01-01T02:00:00Z", *first)
    for question in QUESTIONS:
        at = ["--at", "2026-01-01"]
        assert two_nights.json(*question, *at) == two_nights.json(*question, *at, *first), question
    assert two_nights.json("graph", *at)["nodes"] == two_nights.json("graph", *first)["nodes"]
    assert two_nights.json("graph", *at)["nodes"] != two_nights.json("graph")["nodes"]


def test_every_way_to_give_a_time(tfreach, night):
    now = datetime.now(timezone.utc)
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    for time, cloud_id in [(now - timedelta(days=9), "old"), (today - timedelta(hours=20), "recent"), (today, "new")]:
        night(time.isoformat(), {"a": cloud_id})
    day = (now - timedelta(days=9)).date()
    for at, cloud_id in {"1w": "old", "2d": "old", str(day): "old", f"{day + timedelta(days=1)}T05:00+02:00": "old",
                         "yesterday": "recent", "today": "new", "now": "new"}.items():
        assert tfreach.sql("SELECT cloud_id FROM instances", "--at", at) == [{"cloud_id": cloud_id}], at
    for since, previous in {"2d": "old", "yesterday": "recent"}.items():
        assert [row["previous_id"] for row in tfreach.json("diff", "--since", since)["changes"]] == [previous]


@pytest.mark.parametrize("args, message", [
    (["diff"], "needs --since"),
    (["diff", "--since", "soon"], "yesterday"),
    (["diff", "--since", "2026-01-05", "--at", "2026-01-02"], "Swap them"),
    (["diff", "nowhere", "--since", "2d"], "no workspace is called nowhere"),
    (["history", T + "b"], T + "a"),
    (["history", T + "a", "--at", "2025-01-01"], "nothing as early")])
def test_mistakes(tfreach, night, args, message):
    night(1, {"a": "id-1"})
    assert message in tfreach.run(*args, code=1).stderr


def test_each_kind_of_change_to_an_instance(tfreach, night):
    night(1, {"kept": "id-1", "gone": "id-2", "renewed": "id-3", "old": "id-4", "x": "id-5", "y": "id-6"})
    night(2, {"kept": "id-1", "come": "id-7", "renewed": "id-8", "new": "id-4", "x": "id-6", "y": "id-5"})
    assert changes(tfreach, "2026-01-01") == [("added", "come"), ("removed", "gone"), ("moved", "new"),
                                              ("replaced", "renewed"), ("moved", "x"), ("moved", "y")]


def test_another_type_with_the_same_id_is_another_object(tfreach, night):
    night(1, {"bucket.a": "logs", "policy.a": "logs"})
    night(2, {"bucket.b": "logs", "acl.a": "logs"})
    assert changes(tfreach, "2026-01-01") == [("added", "acl.a"), ("moved", "bucket.b"), ("removed", "policy.a")]


def test_diff_compares_two_exports_and_skips_what_lies_between(tfreach, night):
    for day, objects in enumerate([{"a": "id-1"}, {"a": "id-2", "brief": "id-3"}, {"a": "id-4"}, {"a": "id-4"}], 1):
        night(day, objects)
    [row] = tfreach.json("diff", "--since", "2026-01-01")["changes"]
    assert (row["previous_id"], row["cloud_id"], row["time"]) == ("id-1", "id-4", "2026-01-03T02:00:00Z")
    assert changes(tfreach, "2026-01-01", "--at", "2026-01-02") == [("replaced", "a"), ("added", "brief")]
    assert changes(tfreach, "2026-01-03") == []


def test_a_day_stands_for_its_first_export(tfreach, night):
    for time, cloud_id in [(1, "id-1"), (2, "id-2"), ("2026-01-02T15:00:00Z", "id-3"), (4, "id-3")]:
        night(time, {"a": cloud_id})
    assert changes(tfreach, "2026-01-02") == [("replaced", "a")]
    for since, compared in [("2026-01-02", "02T02"), ("2026-01-02T01:00", "01T02"), ("2026-01-03", "02T15")]:
        assert tfreach.json("diff", "--since", since)["compared"] == [
            {"workspace": "w", "from": f"2026-01-{compared}:00:00Z", "to": "2026-01-04T02:00:00Z"}]


def test_a_stale_workspace_is_not_called_unchanged_and_a_new_one_is_added(tfreach, night):
    night(1, {"a": "id-1"})
    night(3, {"b": "id-2"}, name="young")
    assert changes(tfreach, "2026-01-02") == [("added", "b")]
    assert "w: there is no later export" in tfreach.run("diff", "--since", "2026-01-02").stderr


def test_edges_and_conditions(tfreach, night):
    def checked(limit):
        return f'lifecycle {{\n precondition {{\n condition = {limit} > 0\n error_message = "No."\n }}\n }}'
    objects = {name: "id-" + name for name in "abcde"}
    night(1, objects, resources(a="", b=f"input = {T}a.id", c=f"depends_on = [{T}a]", d=checked("length([])"), e=""))
    night(2, objects, "\n" + resources(a="", b="", c=f"input = {T}a.id", d="", e=f"input = {T}a.id"))
    assert changes(tfreach, "2026-01-01") == [
        ("edge_removed", "b"), ("edge_changed", "c"), ("condition_removed", "d"), ("edge_added", "e")]


def test_history_follows_an_object_through_moves_and_replacements(tfreach, night):
    for day, objects in enumerate([{"a": "id-1"}, {"b": "id-1"}, {"b": "id-2"}, {"c": "id-2"}, {}, {"c": "id-3"}], 1):
        night(day, objects | {"other": "id-9"})
    story = [(1, "first_seen", "a", "id-1"), (2, "moved", "b", "id-1"), (3, "replaced", "b", "id-2"),
             (4, "moved", "c", "id-2"), (5, "removed", "c", "id-2"), (6, "added", "c", "id-3")]
    for subject in (T + "a", f"w:{T}b", T + "c", "id-1", "id-3"):
        assert events(tfreach, subject) == story, subject
    assert events(tfreach, "id-1", "--at", "2026-01-03") == story[:3]


def test_a_moved_block_joins_a_move_and_a_replacement_of_one_night(tfreach, night):
    night(1, {"a": "id-1"}, resources(a=""))
    night(2, {"b": "id-2"}, resources(b="") + f"moved {{\n  from = {T}a\n  to = {T}b\n}}\n")
    assert [change for change in changes(tfreach, "2026-01-01") if "edge" not in change[0]] == [
        ("moved", "b"), ("replaced", "b")]
    assert [event[1] for event in events(tfreach, "id-1")] == ["first_seen", "moved", "replaced"]


def test_an_id_is_followed_into_another_workspace(tfreach, night):
    night(1, {"a": "id-1", "z": "id-8"})
    night(1, {"z": "id-9"}, name="x")
    night(2, {"z": "id-8"})
    night(2, {"b": "id-1", "z": "id-9"}, name="x")
    assert [event[1:3] for event in events(tfreach, "id-1")] == [("first_seen", "a"), ("removed", "a"), ("added", "b")]
    assert "is ambiguous" in tfreach.run("history", T + "z", code=1).stderr


def test_a_pending_move_is_one_move(tfreach, corpus, tmp_path):
    for day, case in enumerate(["before", "crossed", "crossed-in-state"], 1):
        shutil.rmtree(tmp_path / "w", ignore_errors=True)
        tfreach.ingest(shutil.copytree(corpus / "moves" / case, tmp_path / "w"), "--at", f"2026-01-0{day}")
    assert [change for change, _ in changes(tfreach, "2026-01-01") if "edge" not in change] == ["moved"] * 8
    assert [event[:3] for event in events(tfreach, "aws_subnet.public[0]")] == [
        (1, "first_seen", "aws_subnet.public[0]"), (2, "moved", 'aws_subnet.public["eu-west-2c"]'),
        (2, "planned", 'aws_subnet.public["eu-west-2c"]')]
    assert {move["verdict"] for move in tfreach.json("moves", "--at", "2026-01-02")["moves"]} == {"ok", "crossed"}
