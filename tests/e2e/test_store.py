"""The store as a file: who may open it, what a stock sqlite3 shell sees, and how history comes and goes."""
import json
import os
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from fleets import vpc_state

EDGE = "workspace dependent dependency_workspace dependency explicit implicit"
PROMISED_VIEWS = {
    "workspaces": "workspace captured_at terraform_version inputs errored complete",
    "nodes": "workspace address kind type module file line cycle",
    "arguments": "workspace address name expression",
    "edges": EDGE,
    "edge_labels": "workspace dependent dependency kind argument reference file line origin",
    "resource_edges": EDGE,
    "module_edges": EDGE,
    "instances": "workspace address deposed node mode type cloud_id action action_reason",
    "flows": "workspace consumer argument producer_workspace producer attribute evidence",
    "moves": "workspace from_address to_address chain hop status file line",
    "conditions": "workspace address kind expression error_message status file line",
}
COMMANDS = [["status"], ["prune", "--keep", "1"], ["forget", "app"], ["rename", "app", "web"], ["sql", "SELECT 1"]]


def shell(db, sql, *flags):
    return subprocess.run(["sqlite3", "-bail", "-init", os.devnull, *flags, db], input=sql, text=True, check=True,
                          stdout=subprocess.PIPE).stdout


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def ids(tfreach, *flags):
    return [row["cloud_id"] for row in tfreach.sql("SELECT cloud_id FROM instances ORDER BY 1", *flags)]


@pytest.fixture
def night(tfreach, write):
    """night(day of March, cloud id) ingests a workspace with one instance."""

    def ingest(day, cloud_id, workspace="net", **options):
        folder = write({"terraform.tfstate": vpc_state({cloud_id: cloud_id}, workspace)}, workspace)
        return tfreach.ingest(folder, "--at", f"2020-03-{day:02}T02:00:00Z", **options)

    return ingest


def test_every_documented_view_works_in_a_stock_shell(tfreach, examples, corpus):
    tfreach.ingest(examples / "estate", corpus / "language/conditions", corpus / "moves/chain")
    assert shell(tfreach.db, "PRAGMA integrity_check") == "ok\n"
    views = {view["name"]: [column["name"] for column in view["columns"]] for view in tfreach.json("schema")["views"]}
    for name, columns in PROMISED_VIEWS.items():
        assert set(columns.split()) <= set(views[name]), name
    for name, columns in views.items():
        select = f"SELECT * FROM {name}"
        rows = json.loads(shell(tfreach.db, select, "-json") or "[]")
        assert rows == tfreach.sql(select), name
        assert rows or name not in PROMISED_VIEWS, name
        assert [row["name"] for row in tfreach.sql(f"PRAGMA table_info({name})")] == columns
        assert sorted(map(str, tfreach.sql(select, "--at", "2999-01-01"))) == sorted(map(str, rows)), name


def test_no_table_trips_the_integrity_check_of_sqlite_3_40(estate_store):
    """See the head of the first migration. This covers the tables that no example fills."""
    assert shell(estate_store, """
        SELECT name FROM pragma_table_list AS t WHERE wr
        AND (SELECT cid FROM pragma_table_info(t.name) ORDER BY pk = 0 DESC, pk DESC, cid DESC) <> ncol - 1""") == ""


def test_only_the_owner_can_read_the_store(tfreach, examples, tmp_path):
    tfreach.ingest(examples / "estate/storage", umask=0)
    tfreach.run("backup", tmp_path / "copy.db", umask=0)
    assert {path.name: path.stat().st_mode & 0o777 for path in tmp_path.iterdir()} == dict.fromkeys(
        ["copy.db", "tfreach.db", "tfreach.db-shm", "tfreach.db-wal", "tfreach.db.lock"], 0o600)


@pytest.mark.parametrize("kind, message", [
    ("text", "is not a tfreach store"), ("database", "is not a tfreach store"), ("newer", "from a newer release")])
def test_a_foreign_or_newer_file_is_left_untouched(tfreach, estate_store, examples, tmp_path, kind, message):
    if kind == "text":
        tfreach.db.write_text("notes\n" * 100)
    elif kind == "database":
        shell(tfreach.db, "PRAGMA journal_mode = WAL; CREATE TABLE mine (x);")
    else:
        shutil.copy(estate_store, tfreach.db)
        shell(tfreach.db, "PRAGMA user_version = 999;")
    before = contents(tmp_path)
    for command in [*COMMANDS, ["ingest", examples / "estate"], ["backup", tmp_path / "copy.db"]]:
        assert message in tfreach.run(*command, code=1).stderr
    assert contents(tmp_path) == before


def test_only_ingest_makes_a_store(tfreach, tmp_path):
    for command in COMMANDS:
        assert f"there is no store at {tfreach.db}" in tfreach.run(*command, code=1).stderr
    assert contents(tmp_path) == {}


def test_a_damaged_store_is_called_so(tfreach, estate_store):
    tfreach.db.write_bytes(estate_store.read_bytes()[:20_000])
    assert "the store is damaged" in tfreach.run("status", code=1).stderr


@pytest.mark.parametrize("name", [":memory:", "file:x?mode=ro", "a b%20#.db"])
def test_the_name_of_a_store_is_only_a_file_name(tfreach, examples, tmp_path, name):
    tfreach.ingest(examples / "estate/storage", "--db", name, cwd=tmp_path)
    assert shell(tmp_path / name, "SELECT workspace FROM workspaces") == "storage\n"


@pytest.mark.parametrize("history", ["as tfreach left it", "after a sqlite3 shell", "a backup"])
def test_a_store_is_read_from_a_read_only_directory(tfreach, examples, tmp_path, history):
    folder = tmp_path / "read only?"
    folder.mkdir()
    db = folder / "store.db"
    tfreach.ingest(examples / "estate/storage", "--db", tfreach.db if history == "a backup" else db)
    if history == "a backup":
        tfreach.run("backup", db)
    elif history == "after a sqlite3 shell":
        shell(db, "SELECT * FROM workspaces")
    for path in [*folder.iterdir(), folder]:
        path.chmod(0o500)
    before = contents(folder)

    # Root would ignore the modes.
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*words):
        return subprocess.run([*bound_by_modes, tfreach.binary, "--db", db, *words], capture_output=True, text=True)

    for question in (["status"], ["dependents", "storage:provider.aws", "--at", "2999-01-01"]):
        done = run(*question)
        assert done.returncode == 0 and "storage" in done.stdout, done.stderr
    assert "Permission denied" in run("ingest", examples / "estate/app").stderr
    assert contents(folder) == before
    folder.chmod(0o700)


def test_the_main_file_alone_holds_an_ingest_that_ended_beside_a_reader(tfreach, night, tmp_path):
    night(1, "vpc-aaaaaaaa")
    with closing(sqlite3.connect(f"file:{tfreach.db}?mode=ro", uri=True)) as reader:
        reader.execute("SELECT * FROM instances").fetchall()
        night(2, "vpc-bbbbbbbb")
    shutil.copy(tfreach.db, tmp_path / "copied.db")
    assert ids(tfreach, "--db", tmp_path / "copied.db") == ["vpc-bbbbbbbb"]


def test_the_same_export_twice_changes_nothing(tfreach, examples):
    tfreach.ingest(examples / "estate")
    before = tfreach.db.read_bytes()
    assert [row["status"] for row in tfreach.json("ingest", examples / "estate")["workspaces"]] == ["unchanged"] * 3
    assert tfreach.db.read_bytes() == before


def test_an_older_export_is_refused(tfreach, night):
    night(2, "vpc-bbbbbbbb")
    assert ("net: this export, of 2020-03-01T02:00:00Z, is older than the latest in the store, of 2020-03-02T02:00:00Z"
            in night(1, "vpc-aaaaaaaa", code=1).stderr)
    assert ids(tfreach) == ["vpc-bbbbbbbb"]


def test_another_export_of_the_same_time_takes_its_place(tfreach, night):
    for day, cloud_id in [(1, "vpc-aaaaaaaa"), (2, "vpc-bbbbbbbb"), (2, "vpc-aaaaaaaa"), (2, "vpc-cccccccc")]:
        night(day, cloud_id)
        assert ids(tfreach) == [cloud_id]
        assert ids(tfreach, "--at", "2020-03-01") == ["vpc-aaaaaaaa"]
    assert len(tfreach.sql("SELECT * FROM captures")) == 2


def test_prune_keeps_the_answers_that_it_should_and_no_byte_of_the_rest(tfreach, night, tmp_path):
    for day, cloud_id in enumerate(["vpc-aaaaaaaa", "vpc-bbbbbbbb", "vpc-cccccccc"], 1):
        night(day, cloud_id)
        night(day, "vpc-dddddddd", "other")
    before = tfreach.db.read_bytes()
    assert tfreach.run("prune", "--keep", "2", "net", "--dry-run").stdout.startswith("net: would remove 1 capture and ")
    assert tfreach.run("prune", "--keep", "100y", "--dry-run").stdout == "Nothing to remove.\n"
    assert tfreach.db.read_bytes() == before

    assert tfreach.run("prune", "--keep", "2", "net").stdout.startswith("net: removed 1 capture and ")
    assert ids(tfreach, "--at", "2020-03-01") == ["vpc-dddddddd"]
    assert ids(tfreach, "--at", "2020-03-02") == ["vpc-bbbbbbbb", "vpc-dddddddd"]
    assert not any(b"vpc-aaaaaaaa" in data for data in contents(tmp_path).values())

    tfreach.run("prune", "--keep", "1d")
    assert "nothing as early as" in tfreach.run("status", "--at", "2020-03-02", code=1).stderr
    assert ids(tfreach) == ["vpc-cccccccc", "vpc-dddddddd"]
    night(4, "vpc-aaaaaaaa")
    assert ids(tfreach) == ["vpc-aaaaaaaa", "vpc-dddddddd"]


def test_prune_leaves_every_view_of_the_present_as_it_was(tfreach, examples):
    def views():
        names = [view["name"] for view in tfreach.json("schema")["views"] if view["name"] != "captures"]
        return {name: sorted(map(str, tfreach.sql(f"SELECT * FROM {name}"))) for name in names}

    tfreach.ingest(examples / "estate")
    tfreach.ingest(examples / "estate-next-night")
    before = views()
    assert len(tfreach.json("prune", "--keep", "1")["workspaces"]) == 3
    assert views() == before


@pytest.mark.parametrize("keep", [[], ["--keep", "0"], ["--keep", "-1"], ["--keep", "6m"], ["--keep", "a while"]])
def test_prune_does_not_guess_what_to_keep(tfreach, night, keep):
    night(1, "vpc-aaaaaaaa")
    night(2, "vpc-bbbbbbbb")
    assert "--keep" in tfreach.run("prune", *keep, code=1).stderr
    assert len(tfreach.sql("SELECT * FROM captures")) == 2


def test_forget_removes_one_workspace_and_every_byte_of_it(tfreach, night, tmp_path):
    night(1, "vpc-dddddddd", "other")
    night(1, "vpc-aaaaaaaa", "doomed")
    night(2, "vpc-bbbbbbbb", "doomed")
    assert "The nearest matches are:\n  doomed" in tfreach.run("forget", "other", "dooned", code=1).stderr
    assert tfreach.run("forget", "doomed").stdout.startswith("doomed: removed 2 captures and ")
    stored = b"".join(contents(tmp_path).values())
    assert not [word for word in (b"doomed", b"vpc-aaaaaaaa", b"vpc-bbbbbbbb") if word in stored]
    night(1, "vpc-cccccccc", "doomed")
    assert ids(tfreach) == ["vpc-cccccccc", "vpc-dddddddd"]


def test_a_backup_is_one_file_with_all_history(tfreach, night, tmp_path):
    copy = tmp_path / "laptop/copy.db"
    copy.parent.mkdir()
    for day, cloud_id in enumerate(["vpc-aaaaaaaa", "vpc-bbbbbbbb"], 1):
        night(day, cloud_id)
        assert tfreach.json("backup", copy)["bytes"] == copy.stat().st_size
        assert ids(tfreach, "--db", copy) == [cloud_id]
    assert ids(tfreach, "--db", copy, "--at", "2020-03-01") == ["vpc-aaaaaaaa"]
    assert shell(copy, "PRAGMA journal_mode; PRAGMA integrity_check;") == "delete\nok\n"
    assert os.listdir(copy.parent) == ["copy.db"]


@pytest.mark.parametrize("target", ["tfreach.db", "tfreach.db-wal", "link.db", "notes.txt", "other.db"])
def test_a_backup_replaces_nothing_but_a_backup(tfreach, night, tmp_path, target):
    night(1, "vpc-aaaaaaaa")
    (tmp_path / "link.db").symlink_to(tfreach.db)
    (tmp_path / "notes.txt").write_text("notes")
    tfreach.ingest(tmp_path / "net", "--db", tmp_path / "other.db")
    shell(tmp_path / "other.db", "SELECT * FROM workspaces")
    before = contents(tmp_path)
    assert "Name another" in tfreach.run("backup", tmp_path / target, code=1).stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("damage", [lambda data: data[:-4200], lambda data: data[:-1], lambda data: data[:-16384],
                                    lambda data: data.replace(b"aws_vpc.main", b"aws_vpc.mbin", 1),
                                    lambda data: data[:-16384] + bytes(16384)],
                         ids=["4,200 bytes cut", "one byte cut", "a page cut", "a byte changed", "a page of zeros"])
def test_a_damaged_store_does_not_replace_the_last_backup(tfreach, examples, tmp_path, damage):
    tfreach.ingest(examples / "estate")
    folder = tmp_path / "backups"
    folder.mkdir()
    tfreach.run("backup", folder / "copy.db")
    before = contents(folder)
    data = tfreach.db.read_bytes()
    tfreach.db.write_bytes(damage(data))
    assert "the store is damaged" in tfreach.run("backup", folder / "copy.db", code=1).stderr
    assert contents(folder) == before
