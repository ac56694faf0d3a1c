"""`tfreach sql`, and the SQL that questions print."""
import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest


@pytest.fixture
def tfreach(tfreach, estate_store):
    tfreach.db = estate_store
    return tfreach


@pytest.mark.parametrize("sql", [
    "DELETE FROM workspace", "DELETE FROM nodes", "UPDATE sqlite_master SET sql = '' /* pragma */ RETURNING name",
    "CREATE TEMP TABLE t (x)", "DROP VIEW nodes", "ATTACH 'other.db' AS other", "VACUUM INTO 'other.db'",
    "PRAGMA query_only = 0", "PRAGMA user_version = 7", "PRAGMA journal_mode = OFF", "PRAGMA writable_schema = 1",
    "COMMIT", "ANALYZE", "SELECT load_extension('other')", "SELECT fts3_tokenizer('simple')"])
def test_it_only_reads(tfreach, tmp_path, sql):
    before = tfreach.db.read_bytes()
    error = tfreach.run("sql", sql, code=1, cwd=tmp_path).stderr
    assert "is read-only" in error or "may not be modified" in error
    assert tfreach.db.read_bytes() == before and not os.listdir(tmp_path)


@pytest.mark.parametrize("sql, value", [
    ("SELECT sum(value) FROM json_each('[1, 2]')", 3),
    ("SELECT name FROM pragma_table_info('nodes') LIMIT 1", "workspace"),
    ("-- a comment\nSELECT ';'; -- and another\n;", ";"),
    ("SELECT 'aws_subnet.public[2]' REGEXP '\\[\\d+\\]$'", 1),
    ("SELECT 'Zürich' REGEXP '^z.rich'", 0),
    ("SELECT 'Zürich' REGEXP '(?i)^z.rich'", 1),
    ("SELECT NULL REGEXP 'a'", None),
    ("SELECT sum('ab' REGEXP value) FROM json_each('[\"a\", \"x\", \"b\"]')", 2),
    ("SELECT printf('%.9999c', 'a') REGEXP '(a+)+b'", 0),
    ("SELECT x'00ff'", "x'00ff'"),
    ("SELECT 9007199254740993", 9007199254740993),
    ("SELECT 1 / 3.0", 1 / 3),
    ("SELECT 1e999", float("inf")),
    ("SELECT 'a' || char(0) || 'b'", "a\0b"),
    ("SELECT CAST(x'61ff' AS TEXT)", "a\ufffd"),
])
def test_values(tfreach, sql, value):
    for rows in (tfreach.sql(sql), tfreach.json("sql", stdin=sql)["rows"]):
        assert [list(row.values()) for row in rows] == [[value]]


@pytest.mark.parametrize("words, message", [
    (["SELECT 1; SELECT 2"], "there is more than one SQL statement. Give one at a time."),
    (["-- nothing\n"], "there is no SQL statement. Give one as an argument or on standard input."),
    (["SELECT * FROM nods"], "SQL: no such table: nods. `tfreach schema` lists the views and columns."),
    (["SELECT 'a' REGEXP '('"], "SQL: bad REGEXP pattern: missing ): ("),
    (["SELECT :a"], "the parameter :a has no value. Pass --param a=VALUE."),
    (["SELECT ?"], "parameters must have names: write :name, and pass --param name=VALUE."),
    (["SELECT 1", "-p", "a=1"], "the statement has no parameter :a"),
    (["SELECT :a", "-p", "a"], "--param takes NAME=VALUE"),
    (["SELECT json(column1) FROM (VALUES ('1'), ('{'))", "--format", "csv"], "SQL: malformed JSON"),
    (["SELECT hex(zeroblob(400000000))"],
     "the statement needs more than the limit of 1024 MiB"),
])
def test_errors(tfreach, words, message):
    done = tfreach.run("sql", *words, code=1)
    assert (done.stdout, done.stderr) == ("", f"error: {message}\n")


def test_parameters_are_values_also_in_the_printed_sql(tfreach):
    values = {"n": -7, "padded": "007", "quote": "x'); DROP VIEW nodes; --", "list": "[a,b]=c", "lines": "a\n.quit\n"}
    sql = "SELECT 0 -:n AS n, @padded AS padded, $quote AS quote, :list AS list, :lines AS lines, ':n' AS s -- :n"
    flags = [word for name, value in values.items() for word in ("-p", f"{name}={value}")]
    assert tfreach.sql(sql, *flags) == [{**values, "n": 7, "s": ":n"}]
    assert pasted(tfreach, "sql", sql, *flags) == [tfreach.sql(sql, *flags)]


def test_a_repeated_column_and_an_empty_result_keep_their_shape(tfreach):
    assert tfreach.sql("SELECT 1 AS a, 2 AS a, 3 AS a_2") == [{"a": 1, "a_2": 2, "a_2_2": 3}]
    empty = "SELECT 1 AS a, 2 AS b WHERE 0"
    assert tfreach.sql(empty) == []
    assert tfreach.run("sql", empty).stdout == "a  b\n"
    assert tfreach.run("sql", empty, "--format", "csv").stdout == "a,b\n"


def test_a_long_result_is_whole(tfreach):
    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 10003) SELECT i FROM n"
    assert tfreach.run("sql", sql).stdout.split() == ["i", *map(str, range(1, 10004))]


def test_ctrl_c_stops_an_endless_statement(tfreach):
    def catches_interrupt(pid):
        status = dict(line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
        return int(status["SigCgt"], 16) >> (signal.SIGINT - 1) & 1

    sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
    with subprocess.Popen([tfreach.binary, "--db", tfreach.db, "sql", sql], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not catches_interrupt(process.pid):
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1] == b"error: interrupted\n"
    assert process.returncode == 1


@pytest.mark.parametrize("sql", [
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT printf('%.9999c', 'a') FROM n",
    "SELECT instr(printf('%.9000000c', 'a'), printf('%.4000000c', 'a') || 'b')",
], ids=["no row", "endless rows", "one call of a function"])
def test_a_timeout_ends_any_statement(tfreach, sql):
    done = tfreach.run("sql", sql, "--timeout", "200ms", "--json", code=1)
    assert json.loads(done.stdout)["error"]["code"] == "timeout"
    assert done.stderr == "error: the statement timed out: it ran longer than --timeout 200ms\n"


@pytest.mark.parametrize("timeout", ["600", "600.5", "600s", "600000ms", "1h30m"])
def test_a_statement_that_ends_in_time_is_answered_at_once(tfreach, timeout):
    assert tfreach.sql("SELECT 1 AS a", "--timeout", timeout) == [{"a": 1}]


@pytest.mark.parametrize("timeout", ["0", "-1", "soon", "nan", "5x", ""])
def test_a_timeout_is_a_time_above_zero(tfreach, timeout):
    assert "--timeout takes a time above zero" in tfreach.run("sql", "SELECT 1", "--timeout", timeout, code=1).stderr


def pasted(tfreach, *words):
    """What a stock shell prints for the command's --show-sql: the rows of each statement that has some."""
    script = tfreach.run(*words, "--show-sql").stdout
    done = subprocess.run(["sqlite3", "-bail", "-readonly", "-json", "-init", os.devnull, tfreach.db], input=script,
                          capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads("[" + done.stdout.replace("}]\n[{", "}],[{") + "]")


@pytest.mark.parametrize("at", [[], ["--at", "2999-01-01"]], ids=["now", "at"])
@pytest.mark.parametrize("words, expected", [
    (["status"], "storage"),
    (["show", "subnet-12cdd279303b48bac"], "vpc-89fd40964bee033bb"),
    (["dependents", "aws_vpc.main"], "aws_db_subnet_group.orders"),
    (["dependencies", "aws_db_subnet_group.orders"], "aws_vpc.main"),
    (["path", "aws_db_subnet_group.orders", "aws_vpc.main"], "aws_vpc.main"),
    (["graph", "network"], "aws_vpc.main"),
    (["blast", "subnet-12cdd279303b48bac"], "aws_db_subnet_group.orders"),
    (["find", "subnet-12cdd279303b48bac"], "aws_db_subnet_group.orders"),
], ids=lambda value: value[0] if isinstance(value, list) else "")
def test_shown_sql_runs_in_a_stock_shell(tfreach, words, expected, at):
    assert expected in [value for rows in pasted(tfreach, *words, *at) for row in rows for value in row.values()]
