"""Refactorings that real Terraform plans, and what it plans after the fix that `moves --fix` prints.

Each test puts many shapes into one workspace, which costs one run of Terraform and makes them tell each other apart.
In a shape, `@` stands for its name.
"""
import re
import shutil
from collections import defaultdict
from dataclasses import dataclass

import pytest
from graph_inputs import T
from refactorings import call, commit_moves, conversion, follow, hcl, moved, planned_changes, resource, rewrite
from stored import stored_bytes

NET = T + "@_net"
ODD_KEYS = ['it\'s "x"', "a.b[0] $(x) `y` \\", "${x} %{y} é→\n\t!"]
CELL = ('variable "zone" {}\n' + resource("net", "triggers_replace = var.zone") + resource("key")
        + resource("host", f"triggers_replace = {T}net.id"))


@dataclass
class Shape:
    before: str
    after: str
    blocks: str
    verdicts: str  # in the order of the answer
    without_source: str | None = None  # where they differ


def counted(keys="abc", argument="triggers_replace"):
    return resource("@_net", f"count = {len(keys)}", f'{argument} = "@ ${{{hcl(list(keys))}[count.index]}}"')


def keyed(keys="abc", argument="triggers_replace", name="@_net", value="each.key"):
    return resource(name, f"for_each = toset({hcl(list(keys))})", f'{argument} = "@ ${{{value}}}"')


def single(name, value, argument="triggers_replace"):
    return resource("@_" + name, f'{argument} = "@ {value}"')


def user(key, name="user"):
    return resource("@_" + name, f'triggers_replace = ["@", {NET}[{hcl(key)}].id]')


def twins(keys=None):
    return resource("@_net", f"for_each = toset({hcl(list(keys))})" if keys else "count = 2", 'input = "@"')


def attached(expansion, key):
    return resource("@_on", expansion, f'triggers_replace = ["@", {NET}[{key}].id]')


EACH = 'for_each = toset(["a", "b", "c"])'
COUNTED_CELLS = call("@_cell", "count = 3", 'zone = "@ ${["a", "b", "c"][count.index]}"')
KEYED_CELLS = call("@_cell", EACH, 'zone = "@ ${each.key}"')
RENAMED_CROSSWISE = (single("x", 1) + single("y", 2), single("p", 1) + single("q", 2),
                     moved((T + "@_x", T + "@_q"), (T + "@_y", T + "@_p")))

PENDING = {
    "reversed": Shape(counted() + user(0), keyed() + user("a"), conversion(NET, "cba"), "crossed ok crossed"),
    "rotated": Shape(counted(), keyed(), conversion(NET, "bca"), "crossed " * 3),
    "updated": Shape(counted(argument="input"), keyed(argument="input"), conversion(NET, "cba"), "crossed ok crossed"),
    "odd": Shape(counted(ODD_KEYS), keyed(ODD_KEYS), conversion(NET, ODD_KEYS[::-1]), "crossed ok crossed"),
    "names": Shape(*RENAMED_CROSSWISE, "crossed crossed"),
    "twins": Shape(twins() + user(0), twins("ab") + user("a"), conversion(NET, "ba"), "crossed crossed"),
    "calls": Shape(COUNTED_CELLS, KEYED_CELLS, conversion("module.@_cell", "cba"),
                   "crossed " * 3 + "ok " * 3 + "crossed " * 3),
    "bare": Shape(COUNTED_CELLS, KEYED_CELLS, "", "missing " * 9),
    "renamed": Shape(keyed(), keyed(name="@_other"), "", "missing " * 3),
    "typo": Shape(counted(), keyed(), conversion(NET, ["a", "b", "cc"]), "ok ok crossed"),
    "half": Shape(counted(), keyed(), conversion(NET, "b"), "crossed missing missing"),
    # The one object that is destroyed does not belong at the one address that is created.
    "crowded": Shape(counted() + attached("count = 3", "count.index"), keyed() + attached(EACH, "each.key"),
                     conversion(NET, "abc") + conversion(T + "@_on", "bc"), "ok ok ok crossed crossed missing"),
    # The dependents that are created know the ids of the objects that are only updated.
    "known": Shape(counted(argument="input") + attached("count = 3", "count.index"),
                   keyed(argument="input") + attached(EACH, "each.key"), conversion(NET, "bc"),
                   "crossed crossed " + "missing " * 4),
}

ONLY_WITH_SOURCE = {
    "hops": Shape(counted(), keyed(name="@_other"), conversion(NET, "cba") + moved((NET, T + "@_other")),
                  "crossed ok crossed"),
    "stray": Shape(counted(), keyed(), conversion(NET, "ab") + moved((NET + "[3]", NET + '["c"]')),
                   "ok ok missing dead"),
}

IN_STATE = {
    "reversed": Shape(counted() + user(0), keyed() + user("a"), conversion(NET, "cba"), "crossed crossed spent",
                      "crossed crossed"),
    "odd": Shape(counted(ODD_KEYS), keyed(ODD_KEYS), conversion(NET, ODD_KEYS[1:] + ODD_KEYS[:1]), "crossed " * 3),
    "calls": Shape(COUNTED_CELLS, KEYED_CELLS, conversion("module.@_cell", "bca"), "crossed " * 9),
    "twins": Shape(twins() + user(0) + user(1, "other"), twins("ab") + user("a") + user("b", "other"),
                   conversion(NET, "ba"), "crossed crossed"),
    "updated": Shape(counted("ab", "input"), keyed("ab", "input"), conversion(NET, "ba"), "crossed crossed",
                     "ambiguous ambiguous"),
    "names": Shape(*RENAMED_CROSSWISE, "crossed crossed", "ambiguous ambiguous"),
}

NOT_TO_BE_FIXED = {
    "upgrade": Shape(counted(), keyed(value='"${each.key}2"'), conversion(NET, "abc"), "ok ok ok"),
    "shuffle": Shape(counted(), keyed(value='{ a = "b", b = "x", c = "c" }[each.key]'), conversion(NET, "abc"),
                     "ok ok ok"),
    "shrink": Shape(counted(), keyed("ac"), moved((NET + "[0]", NET + '["a"]'), (NET + "[2]", NET + '["c"]')), "ok ok"),
    "rekey": Shape(keyed(), keyed("abd"), "", ""),
    "repoint": Shape(keyed() + user("a"), keyed() + user("b"), "", ""),
    "promote": Shape(single("live", 1) + single("next", 2), single("live", 2) + single("next", 3), "", ""),
    "failover": Shape(twins("ab") + user("a"), twins("ab") + user("b"), "", "ambiguous ambiguous"),
    "weights": Shape(single("blue", 100, "input") + single("green", 0, "input"),
                     single("blue", 0, "input") + single("green", 100, "input"), "", "ambiguous ambiguous"),
    "colours": Shape(single("blue", 1) + single("green", 2), single("blue", 2) + single("green", 1), "",
                     "ambiguous ambiguous"),
    "alike": Shape(twins(), twins("ab"), "", "ambiguous ambiguous"),
    "unheld": Shape(twins(), twins("ab"), conversion(NET, "ba"), "ok ok"),
    "dissent": Shape(twins() + user(0) + user(0, "other"), twins("ab") + user("a") + user("b", "other"),
                     conversion(NET, "ba"), "ok ok"),
    "blocked": Shape(single("old", 1) + single("new", 2), single("new", 2), moved((T + "@_old", T + "@_new")),
                     "blocked", ""),
    "dropped": Shape(single("old", 1), "", moved((T + "@_old", T + "@_new")), "dropped"),
    "implied": Shape(single("net", "a"), counted("a"), "", "ok"),
}


def refactor(applied, shapes, in_state=False):
    def joined(part):
        return "".join(getattr(shape, part).replace("@", name) for name, shape in shapes.items())
    workspace = applied({"main.tf": joined("before"), "cell/main.tf": CELL})
    rewrite(workspace, {"main.tf": joined("after"), "moved.tf": joined("blocks")})
    if in_state:
        commit_moves(workspace)
    workspace.export()
    return workspace


def ingest_both(tfreach, workspace):
    """As `workspace`, and with only its plan and graph as `bare`."""
    bare = workspace.dir.parent / "bare"
    bare.mkdir()
    for name in ("plan.json", "graph.dot"):
        shutil.copy(workspace.dir / name, bare)
    tfreach.ingest(workspace.dir, bare)


def assert_verdicts(tfreach, name, shapes):
    found = defaultdict(list)
    for move in tfreach.json("moves", name)["moves"]:
        found[re.match(r"\w+\.([a-z]+)_", move["from"])[1]].append(move["verdict"])
    assert {key: found[key] for key in shapes} == {
        key: (shape.verdicts if name == "workspace" or shape.without_source is None else shape.without_source).split()
        for key, shape in shapes.items()}


@pytest.mark.parametrize("name, shapes", [("workspace", PENDING | ONLY_WITH_SOURCE), ("bare", PENDING)],
                         ids=["source", "plan+dot"])
def test_the_printed_blocks_leave_nothing_to_change(tfreach, applied, name, shapes):
    workspace = refactor(applied, shapes)
    ingest_both(tfreach, workspace)
    assert_verdicts(tfreach, name, shapes)
    assert tfreach.json("moves", name)["fix"]["commands"] == []
    follow(workspace, tfreach.run("moves", name, "--fix").stdout)
    assert planned_changes(workspace) == {}


def test_the_printed_commands_leave_nothing_to_change(tfreach, applied):
    workspace = refactor(applied, IN_STATE, in_state=True)
    ingest_both(tfreach, workspace)
    for name in ("workspace", "bare"):
        assert_verdicts(tfreach, name, IN_STATE)
    follow(workspace, tfreach.run("moves", "workspace", "--fix").stdout)
    assert len(list(workspace.dir.glob("before-moves-*"))) == 1
    workspace.terraform("plan", "-detailed-exitcode", "-input=false", code=0)
    tfreach.ingest(workspace.export(), "--at", "now")
    assert {move["verdict"] for move in tfreach.json("moves", "workspace")["moves"]} == {"spent"}


def test_deliberate_changes_and_even_evidence_get_no_fix(tfreach, applied):
    ingest_both(tfreach, refactor(applied, NOT_TO_BE_FIXED))
    for name in ("workspace", "bare"):
        assert_verdicts(tfreach, name, NOT_TO_BE_FIXED)
    assert tfreach.json("moves")["fix"] == {"moved": [], "commands": [], "blocks": []}


def test_after_the_fix_only_the_intended_change_is_left(tfreach, applied):
    shapes = {
        "removed": Shape(counted(), counted("bc"), "", "missing " * 3),
        "inserted": Shape(counted(), counted("zabc"), "", "missing " * 3),
        "implied": Shape(single("net", "a"), counted("za"), "", "crossed"),
        "blocked": Shape(single("old", 1) + single("new", 2), single("new", 1), moved((T + "@_old", T + "@_new")),
                         "missing blocked")}
    workspace = refactor(applied, shapes)
    tfreach.ingest(workspace.dir)
    assert_verdicts(tfreach, "workspace", shapes)
    follow(workspace, tfreach.run("moves", "--fix").stdout)
    assert planned_changes(workspace) == {
        T + "removed_net[2]": ["delete"], T + "inserted_net[0]": ["create"], T + "implied_net[0]": ["create"],
        T + "blocked_old": ["delete"]}


def test_a_block_inside_a_module_is_corrected_there_once(tfreach, applied):
    def cell(body):
        return 'variable "zone" {}\n' + body.replace('"@ ', '"${var.zone} ').replace("@", "x")
    workspace = applied({"main.tf": KEYED_CELLS.replace("@", "x"), "cell/main.tf": cell(counted()), "moved.tf": ""})
    rewrite(workspace, {"cell/main.tf": cell(keyed()), "cell/moved.tf": conversion(T + "x_net", "cba")})
    tfreach.ingest(workspace.export())
    edits = tfreach.json("moves")["fix"]["blocks"]
    assert [(edit["module"], edit["file"], edit["to"]) for edit in edits] == [
        ("module.x_cell", "cell/moved.tf", f'{T}x_net["{key}"]') for key in "ac"]
    follow(workspace, tfreach.run("moves", "--fix").stdout)
    assert planned_changes(workspace) == {}


def test_the_evidence_keeps_no_secret(tfreach, applied):
    def secret(expansion, index):
        return resource("@_net", expansion, f'triggers_replace = {{ name = sensitive("CANARY-number-${{{index}}}") }}')
    shapes = {"secret": Shape(secret("count = 3", '["a", "b", "c"][count.index]'), secret(EACH, "each.key"),
                              conversion(NET, "cba"), "crossed ok crossed")}
    tfreach.ingest(refactor(applied, shapes).dir / "plan.json", "--workspace", "workspace", "--values")
    assert_verdicts(tfreach, "workspace", shapes)
    assert "triggers_replace.name" in tfreach.run("moves", "--fix").stdout
    assert b"CANARY" not in stored_bytes(tfreach)
