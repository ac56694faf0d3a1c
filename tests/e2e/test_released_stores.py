"""Each store that a release wrote still opens, answers the same and takes the next night. See scripts/release-store."""
import gzip
import json
import os
import random
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

STORES = Path(__file__).resolve().parents[1] / "stores"
FIRST = "2020-03-01T02:00:00Z"
SCHEMA = "SELECT name, sql FROM sqlite_master ORDER BY name"
UPGRADE = ["prune", "--keep", "1000", "--dry-run"]  # As any writer, it upgrades the store.
LATER_CHANGES = {"1.0.0": ("link_added", "link_removed")}  # which that release's `diff` did not look for


def unpack(release, db):
    for path in db.parent.glob(db.name + "*"):
        path.unlink()
    db.write_bytes(gzip.decompress((STORES / f"{release}.db.gz").read_bytes()))


def check_answers(release, ask):
    for question in json.loads(gzip.decompress((STORES / f"{release}.json.gz").read_bytes())):
        rows = ask(*question["words"])[question["key"]]
        found = [[row[field] for field in question["fields"]] for row in rows
                 if row.get("change") not in LATER_CHANGES.get(release, ())]
        assert sorted(found, key=str) == sorted(question["rows"], key=str), question["words"]


@pytest.fixture(params=sorted(path.name.removesuffix(".db.gz") for path in STORES.glob("*.db.gz")))
def release(request, tfreach):
    unpack(request.param, tfreach.db)
    return request.param


def test_the_answers_are_the_same_from_a_read_only_file_in_a_read_only_folder(tfreach, release):
    before = tfreach.db.read_bytes()
    tfreach.db.chmod(0o400)
    tfreach.db.parent.chmod(0o500)
    # Root would ignore the modes.
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound_by_modes, tfreach.binary, "--db", tfreach.db, "--json"]
    try:
        check_answers(release, lambda *words: json.loads(subprocess.check_output([*command, *words])))
    finally:
        tfreach.db.parent.chmod(0o700)
    assert {path: path.read_bytes() for path in tfreach.db.parent.iterdir()} == {tfreach.db: before}


def test_the_answers_are_the_same_after_the_upgrade(tfreach, release):
    tfreach.run(*UPGRADE)
    check_answers(release, tfreach.json)


@pytest.mark.parametrize("question", [
    ["schema"], ["status"], ["cycles"], ["waves"], ["moves"], ["conditions"], ["lint"], ["why"], ["link"], ["graph"],
    ["history", "network:aws_vpc.main"], ["show", "network:aws_vpc.main"], ["find", "subnet-12cdd279303b48bac"],
    ["blast", "network:aws_vpc.main"], ["blast", "network:aws_vpc.main", "--action", "destroy"]], ids=" ".join)
def test_the_upgrade_changes_no_answer(tfreach, release, question):
    def answer():
        words = [tfreach.binary, "--db", tfreach.db, *question]
        done = subprocess.run(words, capture_output=True, text=True)
        assert done.stdout, done.stderr
        return done.returncode, done.stdout, done.stderr

    before = answer()
    tfreach.run(*UPGRADE)
    assert answer() == before


@pytest.mark.parametrize("upgraded", [False, True])
@pytest.mark.parametrize("at", [[], ["--at", FIRST]], ids=["now", "at"])
def test_the_sql_that_is_shown_runs_in_a_stock_shell(tfreach, release, upgraded, at):
    if upgraded:
        tfreach.run(*UPGRADE)
    select = "SELECT cloud_id, provider, argument FROM instances JOIN links ON consumer = address ORDER BY 1, 2, 3"
    shell = ["sqlite3", "-bail", "-readonly", "-json", "-init", os.devnull, tfreach.db]
    printed = subprocess.check_output(shell, input=tfreach.run("sql", select, *at, "--show-sql").stdout, text=True)
    assert json.loads(printed) == tfreach.sql(select, *at)


def test_the_upgraded_schema_is_that_of_a_new_store(tfreach, release, estate_store):
    """This fails where a released migration, or a view without a new migration, has been edited."""
    tfreach.run(*UPGRADE)
    assert tfreach.sql(SCHEMA) == tfreach.sql(SCHEMA, "--db", estate_store)


def test_a_users_view_outlives_the_upgrade(tfreach, release):
    with closing(sqlite3.connect(tfreach.db)) as database:
        database.execute("CREATE VIEW mine AS SELECT cloud_id, provider FROM instances WHERE type = 'aws_subnet'")

    def answers():
        return [tfreach.sql("SELECT * FROM mine ORDER BY 1", *at) for at in ([], ["--at", FIRST])]

    before = answers()
    tfreach.run(*UPGRADE)
    assert answers() == before and before[0] != before[1]


def test_an_upgrade_that_is_killed_leaves_the_store_wholly_old_or_wholly_new(tfreach, release):
    def state():
        return tfreach.sql(SCHEMA), tfreach.sql("SELECT * FROM edge_labels ORDER BY 1, 2, 3, 4, 5, 6", "--at", FIRST)

    old = state()
    start = time.monotonic()
    tfreach.run(*UPGRADE)
    took = time.monotonic() - start
    new = state()
    for _ in range(12):
        unpack(release, tfreach.db)
        with subprocess.Popen([tfreach.binary, "--db", tfreach.db, *UPGRADE], stdout=subprocess.DEVNULL) as writer:
            time.sleep(random.uniform(0, took))
            writer.kill()
        assert state() in (old, new)
        tfreach.run(*UPGRADE)
        assert state() == new


def test_the_last_night_again_changes_nothing(tfreach, release, examples):
    with closing(sqlite3.connect(tfreach.db)) as database, database:
        database.execute("UPDATE workspace SET digest = NULL, inputs_digest = NULL")  # Every row is then compared.
    tfreach.ingest(examples / "estate-next-night", "--at", "2020-03-03T02:00:00Z")
    # These gain what 1.0.0 did not have: providers' versions, counts of checked arguments, search terms and settings.
    gaining = ("provider_history", "observation_history", "node_history", "export_history", "search_term_history",
               "setting_history", "resource_history", "module_call_history", "output_history", "indirect_edge_history")
    # These lose nothing, and gain the keys and flows by which a variable or a reader without a state could be linked,
    # and the rest of `tags_all`.
    linking = ("producer_key_history", "consumer_key_history", "state_reader_history", "flow_history",
               "attribute_history")
    for view in ("nodes", "resource_edges", "flows", "links", "unresolved_links"):
        now, before = (tfreach.json("sql", f"SELECT * FROM {view}", "--at", f"2020-03-0{day}T02:00:00Z")["rows"]
                       for day in (3, 2))
        assert sorted(map(str, now)) == sorted(map(str, before)), view
    changed = [row for table in tfreach.sql(f"SELECT name FROM sqlite_master WHERE name GLOB '*_history' "
                                            f"AND name NOT IN {gaining}")
               for row in tfreach.sql(f"SELECT * FROM {table['name']} WHERE unixepoch('2020-03-03T02:00:00Z') * 1000 "
                                      f"IN (valid_to{'' if table['name'] in linking else ', valid_from'})")]
    # The one row that 1.0.0 had wrong: it did not take a database's resource id for a random one.
    assert [row for row in changed if row.get("key") != "db-M5ENSHXFPU6XHZ4G4ZEI5QIO2U"] == []
    assert tfreach.json("diff", "--since", "2020-03-02T02:00:00Z")["changes"] == []


def test_another_night_goes_in(tfreach, release, examples):
    tfreach.ingest(examples / "estate", "--at", "2020-03-03T02:00:00Z")
    replaced = {row["address"] for row in tfreach.json("diff", "--since", "2020-03-02T02:00:00Z")["changes"]
                if row["change"] == "replaced"}
    assert 'module.private.aws_subnet.this["eu-west-2a"]' in replaced
    assert tfreach.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
