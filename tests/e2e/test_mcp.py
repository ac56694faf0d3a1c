"""`tfreach mcp`, spoken to line by line and through the official clients."""
import json
import os
import random
import sqlite3
import subprocess
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest

from fleets import fan, fleet, vpc_state

LARGEST_RESULT = 24_000
VERSION, CAPABILITIES = "io.modelcontextprotocol/protocolVersion", "io.modelcontextprotocol/clientCapabilities"
META = {VERSION: "2026-07-28", CAPABILITIES: {}}
SUBNET = "subnet-12cdd279303b48bac"
NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
CALLS = {"status": {}, "find": {"terms": [SUBNET]}, "show": {"subject": SUBNET}, "blast": {"subject": SUBNET},
         "why": {}, "diff": {"since": "2000-01-01"}, "schema": {}, "sql": {"sql": "SELECT 1 AS a"}}


class Server:
    def __init__(self, process):
        self.process = process

    def send(self, line):
        """The replies to a line, which are all that comes before the reply to a ping."""
        self.process.stdin.write(line + b'\n{"jsonrpc": "2.0", "id": "end", "method": "ping"}\n')
        self.process.stdin.flush()
        replies = (json.loads(self.process.stdout.readline()) for _ in range(2))
        return list(iter(replies.__next__, {"jsonrpc": "2.0", "id": "end", "result": {}}))

    def request(self, method, **params):
        [reply] = self.send(json.dumps({"jsonrpc": "2.0", "id": 7, "method": method, "params": params}).encode())
        assert reply["id"] == 7
        return reply

    def call(self, tool, fails=False, **arguments):
        result = self.request("tools/call", name=tool, arguments=arguments)["result"]
        [content] = result["content"]
        assert result["isError"] == fails, content
        assert len(content["text"].encode()) <= LARGEST_RESULT
        assert json.loads(content["text"]) == result["structuredContent"]
        return result["structuredContent"]

    def error(self, tool, **arguments):
        return self.call(tool, fails=True, **arguments)["error"]


@pytest.fixture
def serve(tfreach, tmp_path):
    started = []

    def start(*flags):
        started.append(subprocess.Popen([tfreach.binary, "mcp", "--db", tfreach.db, *(flags or ["--timeout", "5m"])],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path))
        return Server(started[-1])

    yield start
    for process in started:
        assert process.communicate(timeout=60)[0] == b"" and process.returncode == 0


@pytest.fixture
def server(estate, serve):
    return serve()


@pytest.mark.parametrize("client, version", [("sdk", None), ("legacy", "2025-11-25"), ("auto", "2026-07-28")])
def test_an_official_client_can_use_every_tool(estate, mcp_clients, client, version):
    calls = [*CALLS.items(), ("show", {"subject": "nothing"}), ("destroy", {})]
    done = subprocess.run(
        ["node", Path(__file__).with_name("mcp_client.cjs"), client, estate.binary, "mcp", "--db", estate.db],
        input=json.dumps([{"name": name, "arguments": arguments} for name, arguments in calls]), text=True,
        env={**os.environ, "NODE_PATH": str(mcp_clients / "node_modules")}, stdout=subprocess.PIPE, timeout=120)
    got = json.loads(done.stdout)
    assert (got["faults"], got.get("version"), got["server"]["name"]) == ([], version, "tfreach")
    assert [tool["name"] for tool in got["tools"]] == list(CALLS)
    assert all(tool["annotations"]["readOnlyHint"] for tool in got["tools"])
    *answers, failure, refusal = got["results"]
    assert [one["structuredContent"]["coverage"]["workspaces_in_store"] for one in answers] == [3] * len(CALLS)
    assert answers[-1]["structuredContent"]["rows"] == [{"a": 1}]
    assert failure["isError"] and refusal == {"refused": -32602}


@pytest.mark.parametrize("wanted, agreed", [
    ("2024-11-05", "2024-11-05"), ("2025-06-18", "2025-06-18"), ("2026-07-28", "2025-11-25"), ("1999", "2025-11-25")])
def test_the_handshake_agrees_on_a_version(serve, wanted, agreed):
    server = serve()
    assert server.request("initialize", protocolVersion=wanted)["result"]["protocolVersion"] == agreed
    assert list(server.request("tools/list")["result"]) == ["tools"]


def test_the_later_era_has_no_handshake(serve):
    server = serve()
    for method in ("server/discover", "tools/list"):
        result = server.request(method, _meta=META)["result"]
        assert (result["resultType"], result["cacheScope"]) == ("complete", "public") and result["ttlMs"] > 0
    assert server.request("tools/call", name="status", _meta=META)["result"]["resultType"] == "complete"
    assert server.request("ping", _meta=META)["error"]["code"] == -32601
    for meta in ({}, {VERSION: "2026-07-28"}, {CAPABILITIES: {}}):
        assert server.request("server/discover", _meta=meta)["error"]["code"] == -32602
    error = server.request("tools/list", _meta={**META, VERSION: "2099-01-01"})["error"]
    assert (error["code"], error["data"]["requested"], error["data"]["supported"][0]) == (
        -32022, "2099-01-01", "2026-07-28")


def test_only_the_version_that_has_batches_takes_them(serve):
    server = serve()
    batch = b'[{"jsonrpc": "2.0", "id": 1, "method": "ping"}, {"jsonrpc": "2.0", "method": "notifications/a"}]'
    assert server.send(batch)[0]["error"]["code"] == -32600
    server.request("initialize", protocolVersion="2025-03-26")
    assert server.send(batch) == [[{"jsonrpc": "2.0", "id": 1, "result": {}}]]


def test_a_bad_message_gets_an_error_and_the_server_goes_on(serve):
    server = serve("--json")
    start = b'{"jsonrpc": "2.0", "id": 1, '
    for line, expected in [
        (b"{", [(None, -32700)]), (b'"\xff"', [(None, -32700)]), (b"[" * 100_000, [(None, -32700)]),
        (b'"' + b"a" * (4 << 20) + b'"', [(None, -32600)]), (b"7", [(None, -32600)]),
        (b'{"id": 1, "method": "ping"}', [(1, -32600)]), (start + b'"method": 2}', [(1, -32600)]),
        (b'{"jsonrpc": "2.0", "id": null, "method": "ping"}', [(None, -32600)]),
        (start + b'"method": "resources/list"}', [(1, -32601)]), (start + b'"method": "initialize"}', [(1, -32602)]),
        (start + b'"method": "tools/call"}', [(1, -32602)]), (start + b'"method": "ping", "params": 1}', [(1, -32602)]),
        (start + b'"method": "tools/call", "params": {"name": "sql", "arguments": []}}', [(1, -32602)]),
        (b" \r", []), (start + b'"result": {}}', []), (b'{"jsonrpc": "2.0", "method": "tools/call"}', []),
    ]:
        assert [(reply["id"], reply["error"]["code"]) for reply in server.send(line)] == expected, line[:80]


def test_a_message_with_any_part_replaced_is_no_fault(server, repository):
    def mutated(value):
        if choice.random() < 0.1:
            return choice.choice([None, True, -1, 0.5, 1e300, "", "\0\n\u2028", [], [[]], {}, {"a": {}}])
        if isinstance(value, dict):
            return {key: mutated(member) for key, member in value.items() if choice.random() > 0.03}
        return [mutated(item) for item in value] if isinstance(value, list) else value

    choice = random.Random(1)
    for line in (repository / "tests/fuzz/seeds/mcp.lines").read_text().splitlines() * 40:
        assert "internal fault" not in str(server.send(json.dumps(mutated(json.loads(line))).encode()))


@pytest.mark.parametrize("tool, arguments, words, name", [
    ("find", {"terms": [SUBNET]}, [SUBNET], "holders"),
    ("show", {"subject": SUBNET}, [SUBNET], "attributes"),
    ("blast", {"subject": SUBNET}, [SUBNET], "effects"),
    ("blast", {"subject": SUBNET, "action": "destroy"}, [SUBNET, "--action", "destroy"], "effects"),
    ("blast", {"subject": SUBNET, "action": "lost"}, [SUBNET, "--action", "lost"], "effects"),
    ("blast", {"subject": SUBNET, "attributes": ["cidr_block"]}, [SUBNET, "--attribute", "cidr_block"], "effects"),
    ("schema", {"view": "instances"}, ["instances"], "views"),
    ("sql", {"sql": "SELECT :a + 1, :b", "params": {"a": 1, "b": "'"}},
     ["SELECT :a + 1, :b", "-pa=1", "-pb='"], "rows"),
])
def test_a_tool_answers_as_its_command_does(server, estate, tool, arguments, words, name):
    result, expected = server.call(tool, **arguments), estate.json(tool, *words)[name]
    assert expected and sorted(result[name], key=str) == sorted(expected, key=str)
    assert result["totals"][name] == len(expected) and not result["truncated"]


def test_diff_and_why_answer_as_their_commands_do_with_the_worst_first(tfreach, corpus, serve):
    tfreach.ingest(corpus / "company/exports")
    tfreach.ingest(corpus / "company/exports-night2")
    server = serve()
    for tool, arguments, words, column in [("diff", {"since": "2000-01-01"}, ["--since", "2000-01-01"], "change"),
                                           ("diff", {}, [], "change"), ("why", {}, [], "action")]:
        result, expected = server.call(tool, list="changes", **arguments), tfreach.json(tool, *words)["changes"]
        assert result["changes"] and all(row in expected for row in result["changes"])
        assert result["counts"]["changes"] == Counter(row[column] for row in expected)
        worst = next(word for word in ("delete", "removed", "replace", "replaced", "update", "updated")
                     if word in result["counts"]["changes"])
        assert result["changes"][0][column] == worst


def test_a_failure_is_a_result(server):
    for tool, arguments, code, words in [
        ("show", {}, "usage", "`subject` is required"), ("show", {"subject": 1}, "usage", "must be a string"),
        ("show", {"address": "a"}, "usage", "takes subject, "), ("find", {"terms": []}, "usage", "give `terms`"),
        ("status", {"limit": 0}, "usage", "1 or more"), ("status", {"list": "a"}, "usage", "It has workspaces, "),
        ("blast", {"subject": SUBNET, "action": "a"}, "usage", "one of replace"),
        ("diff", {"since": "a"}, "usage", "time"),
        ("show", {"subject": "aws_vpc.mian"}, "not_found", "network:aws_vpc.main"),
        ("sql", {"sql": "SELECT " + "a" * 100_000}, "sql", "more bytes)"),
    ]:
        error = server.error(tool, **arguments)
        assert error["code"] == code and words in error["message"], error


def test_sql_neither_writes_nor_reads_files(server, estate, tmp_path):
    before = estate.db.read_bytes()
    for sql in ["DELETE FROM workspace", "ATTACH 'other.db' AS other", "VACUUM INTO 'other.db'", "COMMIT",
                "SELECT readfile('tfreach.db')", "SELECT load_extension('other')", "SELECT 1; DROP VIEW nodes"]:
        assert server.error("sql", sql=sql)["code"] == "sql"
    assert estate.db.read_bytes() == before and not (tmp_path / "other.db").exists()


def test_no_statement_hangs_it(estate, serve):
    server = serve("--timeout", "200ms")
    for sql in [NUMBERS + " SELECT count(*) FROM n",
                "SELECT instr(printf('%.9000000c', 'a'), printf('%.4000000c', 'a') || 'b')"]:
        assert server.error("sql", sql=sql)["code"] == "timeout"


def test_no_statement_takes_the_memory(server):
    assert server.error("sql", sql="SELECT hex(zeroblob(450000000))")["code"] == "limit"
    assert server.call("sql", sql="SELECT 1 AS a")["rows"] == [{"a": 1}]


def test_rows_are_counted_unless_they_have_no_end(server):
    result = server.call("sql", sql=NUMBERS + " SELECT i FROM n LIMIT 5000", offset=10, limit=2)
    assert (result["rows"], result["totals"]["rows"], result["truncated"]) == ([{"i": 11}, {"i": 12}], 5000, True)
    result = server.call("sql", sql=NUMBERS + " SELECT i FROM n")
    assert result["totals"]["rows"]["at_least"] > len(result["rows"]) > 1000


@pytest.mark.parametrize("columns", [
    "replace(printf('%.99999c', 'a'), 'a', 'é')", "replace(printf('%.99999c', 'a'), 'a', char(1))", "randomblob(99999)",
    "CAST(randomblob(99999) AS TEXT)", f"1 AS {'a' * 99999}",
    ", ".join(f"hex(randomblob(30)) AS c{i}" for i in range(1900)),
], ids=["letters", "control characters", "blob", "not UTF-8", "long name", "many columns"])
def test_a_row_of_any_shape_is_cut_to_fit(server, columns):
    result = server.call("sql", sql=f"SELECT {columns}")
    assert result["truncated"] and "… (" in str(result["rows"][0])


def test_a_large_blast_has_the_worst_first_and_pages_hold_the_rest(tfreach, write, serve):
    keys = [f"k{number}" for number in range(100)]
    tfreach.ingest(write({**fan(keys), "terraform.tfvars.json": {"keys": dict.fromkeys(keys, 1)}}))
    server, hub = serve(), "terraform_data.hub"
    result = server.call("blast", subject=hub)
    assert result["counts"]["effects"] == {"replace": 100, "update": 100} and "100 replaced" in result["summary"]
    assert f"list=effects and offset={len(result['effects'])}." in result["note"]
    rows = result["effects"]
    while result["truncated"]:
        result = server.call("blast", subject=hub, list="effects", offset=len(rows))
        rows += result["effects"]
    assert [row["effect"] for row in rows] == ["replace"] * 100 + ["update"] * 100
    assert sorted(rows, key=str) == sorted(tfreach.json("blast", hub)["effects"], key=str)


def test_a_loss_of_data_comes_first(tfreach, corpus, serve):
    tfreach.ingest(corpus / "company/exports")
    vpc = "prod/network:module.vpc.aws_vpc.this"
    assert not tfreach.json("blast", vpc)["effects"][0]["stateful"]
    assert [effect["stateful"] for effect in serve().call("blast", subject=vpc, limit=1)["effects"]] == [True]


def test_many_workspaces_do_not_crowd_out_the_answer(tfreach, write, serve):
    tfreach.ingest(write(fleet(1, 120, 1)))
    server = serve()
    result = server.call("sql", sql="SELECT workspace FROM instances")
    assert (len(result["rows"]), result["truncated"]) == (120, False)
    assert (len(result["coverage"]["workspaces"]), result["totals"]["coverage.workspaces"]) == (10, 120)
    result = server.call("status")
    assert result["truncated"] and result["totals"]["workspaces"] == 120


def test_an_answer_says_how_old_it_is_and_what_it_could_miss(tfreach, write, serve):
    tfreach.ingest(write({"terraform.tfstate": vpc_state({"a": "vpc-0123456789abcdef0"})}), "--at", "2020-01-01T00:00Z")
    result = serve().call("why", at="2020-01-01T02:00Z")
    assert result["age_seconds"] == 7200 and result["summary"].startswith("Cannot tell")
    assert result["coverage"]["gaps"] == tfreach.json("why")["coverage"]["gaps"] != []


def test_each_call_sees_the_latest_store_and_leaves_it_free(tfreach, write, serve):
    server = serve()
    assert server.error("status")["code"] == "store" and not tfreach.db.exists()
    for night in (1, 2):
        tfreach.ingest(write(fleet(night, 1, 1)))
        rows = server.call("sql", sql="SELECT substr(cloud_id, -1) AS night FROM instances", limit=1)["rows"]
        assert rows == [{"night": str(night)}]
    with closing(sqlite3.connect(tfreach.db, timeout=0)) as store:
        assert store.execute("PRAGMA journal_mode = DELETE").fetchall() == [("delete",)]  # any reader would refuse it
