"""The verdicts and fixes of `moves` on the corpus, whose README has the right answers."""
import json
import shlex
import shutil
import subprocess
from collections import Counter

import made_up
import pytest
from graph_inputs import T, raw_state, resources
from refactorings import moved

SUBNET, ASSOCIATION, EIP = "aws_subnet.public", "aws_route_table_association.public", "aws_eip.nat"
RIGHT = {f"{block}[{index}]": f'{block}["eu-west-2{zone}"]'
         for block, zones in [(SUBNET, "abc"), (ASSOCIATION, "abc"), (EIP, "ab")] for index, zone in enumerate(zones)}
A, C = RIGHT[SUBNET + "[0]"], RIGHT[SUBNET + "[2]"]
BEHIND_SUBNETS = {"aws_nat_gateway.a", RIGHT[ASSOCIATION + "[0]"], RIGHT[ASSOCIATION + "[2]"]}
GATEWAYS = {"aws_nat_gateway.a", "aws_nat_gateway.b"}


def ingest_case(tfreach, corpus, case, *flags, source=True):
    folder = tfreach.db.parent / "workspace"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(corpus / "moves" / case, folder, ignore=None if source else shutil.ignore_patterns("*.tf"))
    tfreach.ingest(folder, *flags)


@pytest.fixture(params=["source", "source, earlier night", "plan+dot", "plan+dot, earlier night"])
def audit(request, tfreach, corpus):
    def run(case):
        if "earlier night" in request.param:
            ingest_case(tfreach, corpus, "before", "--at", "2026-01-01", source=run.has_source)
        ingest_case(tfreach, corpus, case, "--at", "2026-01-02", source=run.has_source)
        return tfreach.json("moves")
    run.has_source = "source" in request.param
    return run


def verdicts(answer):
    return Counter(move["verdict"] for move in answer["moves"])


def blocks(answer):
    return {block["from"]: block["to"] for block in answer["fix"]["moved"]}


def collateral(answer):
    return {change["address"] for change in answer["collateral"]}


def test_correct(audit, tfreach):
    answer = audit("correct")
    assert {move["from"]: move["to"] for move in answer["moves"]} == RIGHT and verdicts(answer) == {"ok": 8}
    assert (blocks(answer), answer["fix"]["commands"], collateral(answer)) == ({}, [], set())
    tfreach.run("moves", "--detailed-exitcode", code=0)


@pytest.mark.parametrize("case, crossed, others", [
    ("crossed", [SUBNET + "[0]", SUBNET + "[2]"], BEHIND_SUBNETS),
    ("crossed-twins", [EIP + "[0]", EIP + "[1]"], GATEWAYS)])
def test_crossed_blocks(audit, tfreach, case, crossed, others):
    answer = audit(case)
    assert verdicts(answer) == {"crossed": 2, "ok": 6}
    assert [move["from"] for move in answer["moves"] if move["verdict"] == "crossed"] == crossed
    assert blocks(answer) == {old: RIGHT[old] for old in crossed}
    assert (answer["fix"]["commands"], collateral(answer)) == ([], others)
    tfreach.run("moves", "--detailed-exitcode", code=2)


def test_crossed_in_state(audit):
    answer = audit("crossed-in-state")
    assert verdicts(answer) == ({"crossed": 2, "spent": 6} if audit.has_source else {"crossed": 2})
    assert {move["to"]: move["belongs_at"] for move in answer["moves"] if move["verdict"] == "crossed"} == {A: C, C: A}
    backup, *commands = answer["fix"]["commands"]
    assert backup.startswith("terraform state pull > ")
    parking = "aws_subnet.tfreach_parked"
    assert [shlex.split(command) for command in commands] == [
        ["terraform", "state", "mv", *pair] for pair in [(A, parking), (C, A), (parking, C)]]
    assert (blocks(answer), collateral(answer)) == ({}, BEHIND_SUBNETS)
    spent = {(block["action"], block["line"], block["to"]) for block in answer["fix"]["blocks"]}
    assert spent == ({("amend", 1, A), ("amend", 11, C)} if audit.has_source else set())


def test_missing(audit):
    answer = audit("missing")
    assert (verdicts(answer), blocks(answer), collateral(answer)) == ({"missing": 8}, RIGHT, GATEWAYS)


def test_a_chain_is_shown_hop_by_hop(tfreach, corpus):
    ingest_case(tfreach, corpus, "chain")
    assert [(move["verdict"], move["chain"]) for move in tfreach.json("moves")["moves"]] == [
        ("ok", ["terraform_data.postgres", "terraform_data.orders", "module.db.terraform_data.this",
                "module.db.terraform_data.primary"]),
        ("dead", ["terraform_data.legacy", "terraform_data.retired"])]
    assert tfreach.tuples("SELECT chain, hop, file, line FROM moves ORDER BY 1, 2") == [
        (1, 1, "main.tf", 5), (1, 2, "main.tf", 10), (1, 3, "modules/db/main.tf", 5), (2, 1, "main.tf", 15)]


def test_without_source_a_chain_is_one_hop_and_the_answer_says_so(tfreach, corpus):
    ingest_case(tfreach, corpus, "chain", source=False)
    answer = tfreach.json("moves")
    assert [move["chain"] for move in answer["moves"]] == [
        ["terraform_data.postgres", "module.db.terraform_data.primary"]]
    assert any("spent, dead or blocked" in limit for limit in answer["coverage"]["limits"])


@pytest.mark.parametrize("once_there, verdict", [("legacy", "spent"), ("legacy2", "dead")])
def test_history_tells_a_dead_block_from_one_whose_object_has_gone(tfreach, corpus, write, once_there, verdict):
    tfreach.ingest(write({"terraform.tfstate": raw_state({once_there: []})}, "workspace"), "--at", "2026-01-01")
    ingest_case(tfreach, corpus, "chain", "--at", "2026-01-02")
    assert [move["verdict"] for move in tfreach.json("moves", "terraform_data.retired")["moves"]] == [verdict]


def test_swap(tfreach, corpus):
    ingest_case(tfreach, corpus, "swap")
    answer = tfreach.json("moves", "--detailed-exitcode", code=2)
    assert (verdicts(answer), blocks(answer), answer["fix"]["commands"]) == ({"cyclic": 1}, {}, [])
    assert "Blocks cannot swap objects" in tfreach.run("moves", "--fix").stdout


def test_without_a_plan_nothing_is_called_right(tfreach, corpus, write):
    tfreach.ingest(write({name: (corpus / "moves" / "crossed" / name).read_text() for name in ("main.tf", "moved.tf")}))
    done = tfreach.run("moves", "--json")
    assert verdicts(json.loads(done.stdout)) == {"unknown": 8} and "crossed and missing moves go unseen" in done.stdout


def test_a_state_shows_what_is_spent_dead_or_blocked(tfreach, write):
    tfreach.ingest(write({
        "terraform.tfstate": raw_state({name: [] for name in ("arrived", "old", "taken", "waiting")}),
        "main.tf": resources(arrived="", taken="", free="") + moved(*((T + old, T + new) for old, new in [
            ("left", "arrived"), ("never", "nowhere"), ("old", "taken"), ("waiting", "free")]))}))
    assert {move["from"].removeprefix(T): move["verdict"] for move in tfreach.json("moves")["moves"]} == {
        "left": "spent", "never": "dead", "old": "blocked", "waiting": "unknown"}


@pytest.mark.parametrize("pairs, note", [
    ([("a", "b"), ("a", "c")], "moves the same address elsewhere"),
    ([("a", "c"), ("b", "c")], "moves something else to the same address"),
    ([("a", "a")], "its two addresses are the same"),
    ([("kept", "b")], "still declared")])
def test_blocks_that_terraform_refuses(tfreach, write, pairs, note):
    tfreach.ingest(write({"main.tf": 'resource "t" "kept" {}\n' + moved(
        *((f"t.{old}", f"t.{new}") for old, new in pairs))}))
    moves = tfreach.json("moves")["moves"]
    assert [move["verdict"] for move in moves] == ["rejected"] * len(pairs)
    assert all(note in move["note"] for move in moves)


INNER = moved((T + "former", T + "x"))


@pytest.mark.parametrize("repeats, outer, inner, rejected", [
    ("", (f"module.m.{T}x", T + "y"), "", 1),
    ("", ("module.m", "module.n[0]"), "", 1),
    ("count = 2", (f"module.m[1].{T}x", T + "y"), "", 1),
    ("count = 2", (f"module.m[2].{T}x", T + "y"), "", 0),
    ("count = 2", ("module.m", "module.m[0]"), "", 0),
    ('for_each = toset(["a"])', ('module.m["a"]', 'module.m["b"]'), "", 1),
    ("for_each = { a = 1 }", ('module.m["b"]', 'module.m["a"]'), "", 0),
    ("", (T + "y", f"module.m.{T}x"), INNER, 2),
    ("", (f"module.m.{T}former", T + "y"), INNER, 2),
    ("", (f"module.m.{T}former", f"module.m.{T}x"), INNER, 0),
    ("", (T + "y", f"module.m.{T}former"), INNER, 0),
    ("count = 1", (T + "y", f"module.m[0].{T}x"), INNER, 2),
    ("count = 1", (T + "y", f"module.m[1].{T}x"), INNER, 0)])
def test_blocks_that_reach_into_a_module_are_rejected_as_terraform_does(tfreach, terraform, write, repeats, outer,
                                                                        inner, rejected):
    folder = write({"main.tf": f'module "m" {{\nsource = "./m"\n{repeats}\n}}\n' + moved(outer),
                    "m/main.tf": resources(x="") + inner})
    tfreach.ingest(folder)
    assert verdicts(tfreach.json("moves"))["rejected"] == rejected
    subprocess.run([terraform, "get"], cwd=folder, check=True, capture_output=True)
    plan = subprocess.run([terraform, "plan"], cwd=folder, capture_output=True, text=True)
    assert plan.returncode == min(rejected, 1), plan.stderr


@pytest.mark.parametrize("file, lifecycle, actions, destroy", [
    ("main.tf", "", ["forget"], 0), ("main.tf", "", ["delete"], 1), ("main.tf", "", None, 1),
    ("main.tofu", "", None, 0), ("main.tofu", "lifecycle { destroy = true }", None, 1)])
def test_whether_a_removed_block_destroys(tfreach, write, file, lifecycle, actions, destroy):
    change = {"address": "t.old", "mode": "managed", "type": "t", "name": "old",
              "change": {"actions": actions, "before": {"id": "old"}, "after": None}}
    plans = {"plan.json": made_up.plan(change, configuration={"root_module": {}})} if actions else {}
    tfreach.ingest(write({file: f"removed {{\nfrom = t.old\n{lifecycle}\n}}\n", **plans}))
    assert tfreach.sql("SELECT destroy, file FROM handovers") == [{"destroy": destroy, "file": file}]


@pytest.mark.parametrize("subject", [SUBNET + "[0]", A, "workspace:" + C, "subnet-00eb72bea9ad01f43"])
def test_a_subject_keeps_what_must_be_fixed_together(tfreach, corpus, subject):
    ingest_case(tfreach, corpus, "crossed")
    answer = tfreach.json("moves", subject)
    assert (verdicts(answer), blocks(answer)) == ({"crossed": 2}, {SUBNET + "[0]": A, SUBNET + "[2]": C})


def test_the_evidence_has_key_id_and_arguments(tfreach, corpus):
    ingest_case(tfreach, corpus, "crossed")
    lines = [" ".join(line.split()) for line in tfreach.run("moves", "--fix").stdout.splitlines()]
    assert (f"{SUBNET}[0] subnet-00eb72bea9ad01f43 {A} availability_zone = eu-west-2a, cidr_block = 10.0.0.0/24"
            in lines)


def edited_plan(corpus, case, edit):
    plan = json.loads((corpus / "moves" / case / "plan.json").read_text())
    for change in plan["resource_changes"]:
        edit(change)
    return {"plan.json": plan}


def test_what_a_provider_filled_in_is_no_difference(tfreach, corpus, write):
    """The AWS provider plans an instance with no credit_specification, and then records one."""
    def add_leftovers(change):
        side = change["change"]
        if side["before"]:
            side["before"] |= {"credit_specification": [{"cpu_credits": "standard"}], "idle_timeout": 60}
        if side["after"]:
            side["after"] |= {"credit_specification": [], "idle_timeout": None}
    tfreach.ingest(write(edited_plan(corpus, "missing", add_leftovers)))
    assert blocks(tfreach.json("moves")) == RIGHT


def test_an_opentofu_workspace_gets_tofu_commands(tfreach, corpus, write):
    plan = (corpus / "moves" / "crossed-in-state" / "plan.json").read_text()
    tfreach.ingest(write({"plan.json": plan.replace("registry.terraform.io", "registry.opentofu.org")}))
    assert [command.split()[0] for command in tfreach.json("moves")["fix"]["commands"]] == ["tofu"] * 4


def test_an_honest_replacement_is_no_move(tfreach, examples):
    tfreach.ingest(examples / "estate-next-night")
    tfreach.ingest(examples / "proposed")
    assert tfreach.json("moves")["moves"] == []
