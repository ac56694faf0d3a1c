"""After each fault the store is sound, each workspace is wholly old or wholly new, and the next run succeeds."""
import fcntl
import os
import random
import resource
import shutil
import signal
import sqlite3
import subprocess
import time
from contextlib import closing

import pytest

from fleets import fleet

WORKSPACES, INSTANCES = 12, 250
NIGHT_OF_EACH = """
SELECT workspace, group_concat(DISTINCT night) AS night, count(*) AS rows FROM (
  SELECT workspace, substr(cloud_id, -1) AS night FROM instances
  UNION ALL SELECT workspace, substr(value, -1) FROM attributes WHERE path = 'id'
  UNION ALL SELECT workspace, substr(captured_at, 10, 1) FROM workspaces)
GROUP BY workspace"""


class Nights:
    """Two nights of a fleet, in which every id changes."""

    def __init__(self, tfreach, write):
        self.tfreach = tfreach
        self.folders = {night: write(fleet(night, WORKSPACES, INSTANCES), f"night{night}") for night in (1, 2)}

    def words(self, night):
        return ["ingest", self.folders[night], "--at", f"2020-03-0{night}T02:00:00Z"]

    def ingest(self, night, **options):
        return self.tfreach.run(*self.words(night), **options)

    def start(self, night, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True, **options}
        return subprocess.Popen([self.tfreach.binary, "--db", self.tfreach.db, *self.words(night)], **options)

    def seen(self):
        """The night of each workspace, which must be whole."""
        rows = self.tfreach.sql(NIGHT_OF_EACH)
        assert all(row["night"] in ("1", "2") and row["rows"] == 2 * INSTANCES + 1 for row in rows), rows
        return [int(row["night"]) for row in rows]

    def check_and_finish(self):
        assert self.tfreach.sql("PRAGMA integrity_check") == [{"integrity_check": "ok"}]
        seen = self.seen()
        self.ingest(2)
        assert self.seen() == [2] * WORKSPACES
        return seen

    def remove_store(self):
        for path in self.tfreach.db.parent.glob("tfreach.db*"):
            path.unlink()


@pytest.fixture
def nights(tfreach, write):
    return Nights(tfreach, write)


def files_up_to(size):
    """To a program, a limit on the size of a file is a full disk, and it takes no privilege to set."""
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def wait_for_log(db, size, process):
    log = db.with_name(db.name + "-wal")
    while process.poll() is None and not (log.exists() and log.stat().st_size >= size):
        time.sleep(0.0002)


def test_kill_at_random_moments(nights, tfreach, tmp_path):
    nights.ingest(1)
    tfreach.run("backup", tmp_path / "first.db")
    moments, outcomes = random.Random(6), []
    for _ in range(8):
        nights.remove_store()
        shutil.copy(tmp_path / "first.db", tfreach.db)
        with nights.start(2) as process:
            wait_for_log(tfreach.db, moments.randrange(1_500_000), process)
            time.sleep(moments.uniform(0, 0.003))
            process.kill()
        outcomes.append(nights.check_and_finish())
    assert all(len(seen) == WORKSPACES for seen in outcomes)
    assert any(set(seen) == {1, 2} for seen in outcomes), "no kill came in the middle"


def test_kill_while_the_store_is_made(nights, tfreach):
    moments = random.Random(6)
    for _ in range(6):
        nights.remove_store()
        with nights.start(2) as process:
            while not tfreach.db.exists():
                assert process.poll() is None
            time.sleep(moments.uniform(0, 0.008))
            process.kill()
        nights.ingest(2)
        assert nights.check_and_finish() == [2] * WORKSPACES


@pytest.mark.parametrize("room", [0, 40_000, 600_000])
def test_a_full_disk(nights, room):
    nights.ingest(1)
    assert "the disk may be full" in nights.ingest(2, code=1, preexec_fn=files_up_to(room)).stderr
    seen = nights.check_and_finish()
    assert len(seen) == WORKSPACES and 1 in seen


@pytest.mark.parametrize("room", [0, 100, 20_000])
def test_a_full_disk_while_the_store_is_made(nights, room):
    assert "the disk may be full" in nights.ingest(2, code=1, preexec_fn=files_up_to(room)).stderr
    nights.ingest(2)
    assert nights.check_and_finish() == [2] * WORKSPACES


def test_a_full_disk_spares_the_last_backup(nights, tfreach, tmp_path):
    nights.ingest(1)
    tfreach.run("backup", tmp_path / "copy.db")
    before = (tmp_path / "copy.db").read_bytes()
    assert "full" in tfreach.run("backup", tmp_path / "copy.db", code=1, preexec_fn=files_up_to(100_000)).stderr
    assert [path.read_bytes() for path in tmp_path.glob("copy.db*")] == [before]


def test_a_full_disk_after_forget_says_what_is_left_to_do(nights, tfreach):
    nights.ingest(1)
    room = tfreach.db.stat().st_size // 2
    assert "the rows are removed, but" in tfreach.run("forget", "w0", code=1, preexec_fn=files_up_to(room)).stderr
    assert len(nights.seen()) == WORKSPACES - 1
    tfreach.run("prune", "--keep", "100y")
    assert b"vpc-0000" not in tfreach.db.read_bytes()
    nights.check_and_finish()


def test_a_second_writer_is_turned_away_and_readers_are_not(nights, tfreach, tmp_path):
    nights.ingest(1)
    (tmp_path / "alias.db").symlink_to(tfreach.db)
    with open(f"{tfreach.db}.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for words in (nights.words(2), ["prune", "--keep", "1"], ["forget", "w0", "--db", tmp_path / "alias.db"]):
            assert "another tfreach is writing to it" in tfreach.run(*words, code=1).stderr
        tfreach.run("backup", tmp_path / "copy.db")
        assert nights.seen() == [1] * WORKSPACES
    nights.check_and_finish()


def test_ingests_that_start_at_once(nights):
    for _ in range(3):
        nights.remove_store()
        processes = [nights.start(2) for _ in range(3)]
        errors = [process.communicate()[1] for process in processes]
        assert any(process.returncode == 0 for process in processes), errors
        for process, error in zip(processes, errors):
            assert process.returncode == 0 or "another tfreach is writing to it" in error
        assert nights.check_and_finish() == [2] * WORKSPACES


def test_readers_during_an_ingest_see_whole_workspaces(nights, tfreach, tmp_path):
    nights.ingest(1)
    with nights.start(2) as process:
        wait_for_log(tfreach.db, 400_000, process)
        tfreach.run("backup", tmp_path / "copy.db")
        while process.poll() is None:
            assert len(nights.seen()) == WORKSPACES
    assert process.returncode == 0
    tfreach.db = tmp_path / "copy.db"
    assert len(nights.check_and_finish()) == WORKSPACES


def test_a_reader_that_stays_does_not_stop_an_ingest(nights, tfreach):
    nights.ingest(1)
    with closing(sqlite3.connect(tfreach.db, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        before = reader.execute(NIGHT_OF_EACH).fetchall()
        nights.ingest(2)
        assert reader.execute(NIGHT_OF_EACH).fetchall() == before
        assert nights.seen() == [2] * WORKSPACES


def test_ctrl_c_ends_an_ingest_between_workspaces(nights, tfreach):
    nights.ingest(1)
    with nights.start(2) as process:
        wait_for_log(tfreach.db, 1, process)
        process.send_signal(signal.SIGINT)
        error = process.communicate()[1]
    assert (1 in nights.check_and_finish()) == ("interrupted" in error)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_partial_backup(tfreach, examples, tmp_path, ending):
    tfreach.ingest(examples / "estate")
    copy = tmp_path / "backups/copy.db"
    copy.parent.mkdir()
    tfreach.run("backup", copy)
    before = copy.read_bytes()
    with closing(sqlite3.connect(tfreach.db, isolation_level=None)) as store:
        store.execute("CREATE TABLE ballast AS SELECT zeroblob(100000000)")

    def stop_ignoring():
        """The tests may run under nohup, or in the background."""
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    with subprocess.Popen([tfreach.binary, "--db", tfreach.db, "backup", copy], preexec_fn=stop_ignoring) as process:
        while len(os.listdir(copy.parent)) == 1:
            assert process.poll() is None
        process.send_signal(ending)
    assert process.returncode == -ending and copy.read_bytes() == before
    if ending == signal.SIGKILL:
        tfreach.run("backup", copy)
    assert os.listdir(copy.parent) == ["copy.db"]


def test_a_closed_pipe(nights, tfreach):
    reading, writing = os.pipe()
    os.close(reading)
    assert nights.start(2, stdout=writing, stderr=writing).wait() == 0
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT printf('%400d', i) FROM n"
    for form in ("text", "json", "csv"):
        done = subprocess.run([tfreach.binary, "--db", tfreach.db, "sql", endless, "--format", form], stdout=writing,
                              stderr=subprocess.PIPE, timeout=120)
        assert (done.returncode, done.stderr) == (0, b"")
    os.close(writing)
    assert nights.check_and_finish() == [2] * WORKSPACES


def test_an_answer_that_cannot_be_written_is_an_error(tfreach, estate_store):
    with open("/dev/full", "w") as full:
        done = subprocess.run([tfreach.binary, "--db", estate_store, "status"], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"error: cannot write the answer: No space left on device\n")
