"""The nodes and edges that each kind of input gives."""
import shutil
from collections import defaultdict

import pytest
from graph_inputs import (T, dot_reachability, operation_graph, plan, planned_resource, raw_state, reachability,
                          resources)

ESTATE = ["app", "network", "storage"]
LANGUAGE = ["conditions", "keys", "limits", "triggers", "triggers-opentofu"]


@pytest.fixture(params=ESTATE + LANGUAGE)
def exported(request, examples, corpus):
    return (examples / "estate" if request.param in ESTATE else corpus / "language") / request.param


def ingest_only(tfreach, directory, name, *kept):
    """Ingest a copy with only these of its exports, and with its source if `.tf` is among them."""
    def others(folder, files):
        return [file for file in files if (directory / folder / file).is_file() and not file.endswith(kept)]
    tfreach.ingest(shutil.copytree(directory, tfreach.db.parent / name, ignore=others))


def order_edges(tfreach):
    rows = tfreach.sql("SELECT dependent, dependency, origin FROM edge_labels WHERE kind = 'order'")
    return {tuple(value.removeprefix(T) for value in row.values()) for row in rows}


def cyclic(tfreach):
    return tfreach.sql("SELECT workspace, address FROM nodes WHERE cycle IS NOT NULL")


def warnings(tfreach, code):
    return [row["message"] for row in tfreach.json("cycles")["warnings"] if row["code"] == code]


@pytest.mark.parametrize("kept", [(".tf",), (".dot",), ("plan.json", ".dot")], ids=["source", "dot", "plan+dot"])
def test_reachability_is_terraforms(tfreach, exported, kept):
    ingest_only(tfreach, exported, "w", *kept)
    expected = dot_reachability((exported / "graph.dot").read_text())
    assert expected and reachability(tfreach, "w") == expected
    assert cyclic(tfreach) == []


def test_a_saved_plan_gives_the_labels_of_its_directory(tfreach, exported):
    ingest_only(tfreach, exported, "directory", ".tf", "plan.json")
    ingest_only(tfreach, exported, "saved", "tfplan", "plan.json")
    labels = defaultdict(list)
    for row in tfreach.sql("SELECT * FROM edge_labels WHERE origin <> 'link' ORDER BY 2, 3, 4, 5, 6, 8"):
        assert row.pop("dependency_workspace") == row["workspace"]
        labels[row.pop("workspace")].append(row)
    assert labels["directory"] and labels["directory"] == labels["saved"]


def test_the_source_leaves_nothing_for_the_graph_and_the_state_to_add(tfreach, examples):
    tfreach.ingest(examples / "estate")
    assert order_edges(tfreach) == set()


@pytest.mark.parametrize("name", ESTATE)
def test_other_forms_give_the_same_reachability(tfreach, examples, corpus, name):
    ingest_only(tfreach, examples / "estate" / name, "plan", "plan.json", ".dot")
    ingest_only(tfreach, corpus / "estate-other-forms" / name, "state", "state.json", ".dot")
    ingest_only(tfreach, corpus / "estate-other-forms" / name, "raw", ".tfstate", ".dot")
    assert reachability(tfreach, "plan") == reachability(tfreach, "state") == reachability(tfreach, "raw") != set()


CELL = ('variable "in" {}\noutput "out" {\n  value = terraform_data.free.id\n}\n'
        + resources(free="", fed="input = var.in"))


def test_modules_that_use_each_others_outputs_make_no_cycle(tfreach, write):
    calls = "".join(f'module "{a}" {{\n  source = "./m"\n  in = module.{b}.out\n}}\n' for a, b in ("ab", "ba"))
    tfreach.ingest(write({"main.tf": calls, "m/main.tf": CELL}))
    assert cyclic(tfreach) == []
    assert reachability(tfreach, "tree") == {(f"module.{a}.{T}fed", f"module.{b}.{T}free") for a, b in ("ab", "ba")}


def test_depends_on_reaches_into_nested_modules_from_both_sides(tfreach, write):
    tfreach.ingest(write({
        "main.tf": resources(first="", last="depends_on = [module.outer]")
        + 'module "outer" {\n  source = "./outer"\n  depends_on = [terraform_data.first]\n}\n',
        "outer/main.tf": 'module "inner" {\n  source = "./inner"\n}\n',
        "outer/inner/main.tf": resources(deep="")}))
    deep = f"module.outer.module.inner.{T}deep"
    assert reachability(tfreach, "tree") == {(deep, T + "first"), (T + "last", deep), (T + "last", T + "first")}


def test_a_plans_reference_to_a_whole_module_is_approximate(tfreach, write):
    tfreach.ingest(write({"plan.json": plan({
        "resources": [planned_resource("reader", "module.m", "local.key")],
        "module_calls": {"m": {"source": "./m", "module": {"resources": [planned_resource("inner")]}}}})}))
    rows = tfreach.sql(f"SELECT dependency, approximate FROM edge_labels WHERE dependent = '{T}reader'"
                       " AND kind = 'reference'")
    assert {tuple(row.values()) for row in rows} == {("local.key", 0), ("module.m", 1), (f"module.m.{T}inner", 1)}


def test_a_module_that_only_the_graph_describes_is_wired_like_any_other(tfreach, write):
    source = resources(first="", last="input = module.m") + (
        'module "m" {\n  source = "example/absent/aws"\n  count = length(terraform_data.first.id)\n}\n')
    tfreach.ingest(write({"main.tf": source, "graph.dot": f'digraph G {{ "module.m.{T}inner" }}'}))
    inner = f"module.m.{T}inner"
    assert reachability(tfreach, "tree") == {(inner, T + "first"), (T + "last", inner), (T + "last", T + "first")}
    assert warnings(tfreach, "unresolved-reference") == []


def test_a_reference_to_nothing_is_a_warning_with_its_place(tfreach, write):
    tfreach.ingest(write({"main.tf": resources(a="", b="input = [local.absent, terraform_data.a.id]")}))
    assert warnings(tfreach, "unresolved-reference") == [
        "main.tf:5: local.absent names nothing declared in the root module, so that dependency is missing"]
    assert reachability(tfreach, "tree") == {(T + "b", T + "a")}


def test_only_an_illegal_self_reference_is_a_cycle(tfreach, write):
    variable = 'variable "v" {\n  validation {\n    condition = var.v != ""\n    error_message = "No."\n  }\n}\n'
    provisioner = 'provisioner "local-exec" {\n    command = terraform_data.legal.id\n  }'
    tfreach.ingest(write({"main.tf": variable + resources(legal=provisioner, own="input = terraform_data.own.id")}))
    assert [cycle["path"] for cycle in tfreach.json("cycles")["cycles"]] == [[T + "own"]]


def test_a_graph_adds_only_what_the_plan_leaves_out(tfreach, write):
    blocks = [planned_resource("a"), planned_resource("b", "local.x"), planned_resource("c", T + "b"),
              planned_resource("d")]
    graph = operation_graph(*(" -> ".join(name + " (expand)" for name in pair) for pair in [
        ("local.x", T + "a"), (T + "b", "local.x"), (T + "c", T + "b"), (T + "c", T + "a"), (T + "d", T + "c")]))
    tfreach.ingest(write({"plan.json": plan({"resources": blocks}), "graph.dot": graph}))
    assert order_edges(tfreach) == {("local.x", "a", "dot"), ("d", "c", "dot")}


def test_a_stale_graph_invents_no_resource_and_no_cycle(tfreach, write):
    graph = operation_graph(f"{T}a (expand) -> {T}b (expand)", f"{T}gone (expand) -> {T}a (expand)")
    blocks = [planned_resource("a"), planned_resource("b", T + "a")]
    tfreach.ingest(write({"plan.json": plan({"resources": blocks}), "graph.dot": graph}))
    assert reachability(tfreach, "tree") == {(T + "b", T + "a")}
    assert T + "gone" in warnings(tfreach, "stale-graph")[0]


def test_a_states_closure_is_reduced(tfreach, write):
    names = [f"n{index}" for index in range(300)]
    closures = {name: names[:at] + ["gone"] for at, name in enumerate(names)}
    tfreach.ingest(write({"terraform.tfstate": raw_state(closures)}))
    assert order_edges(tfreach) == {(after, before, "state") for before, after in zip(names, names[1:])}


def test_a_dependency_reversed_in_the_state_is_no_cycle(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": raw_state({"a": ["b"], "b": ["a"], "c": ["a", "b"]})}))
    assert cyclic(tfreach) == [] and len(reachability(tfreach, "tree")) == 3


def test_exits_and_shutdowns_hand_order_on_without_a_cycle(tfreach, write):
    provider = 'provider["registry.terraform.io/hashicorp/aws"]'
    tfreach.ingest(write({"graph.dot": operation_graph(
        "module.m (close) -> module.m.t.a (expand)", "module.m.t.a (expand) -> module.m (expand)",
        "module.m (expand) -> t.first (expand)", "t.last (expand) -> module.m (close)",
        f"t.first (expand) -> {provider}", f"{provider} (close) -> t.last (expand)", f"root -> {provider} (close)",
        "t.first (destroy) -> t.last (destroy)")}))
    assert reachability(tfreach, "tree") == {
        ("t.last", "module.m.t.a"), ("t.last", "t.first"), ("module.m.t.a", "t.first")}


def test_a_destroy_graph_gives_no_reversed_edges_and_says_so(tfreach, write):
    tfreach.ingest(write({"graph.dot": operation_graph("t.a (destroy) -> t.b (destroy)")}))
    assert tfreach.sql("SELECT * FROM edges") == [] and len(warnings(tfreach, "partial-graph")) == 1


def test_public_graphs_have_edges_and_no_cycle(tfreach, shared):
    public = shared / "corpus" / "public"
    rows = [line.split("\t") for line in (public / "SOURCES.tsv").read_text().splitlines()]
    files = [row[0] for row in rows if row[5] == "dot"]
    for number, file in enumerate(files):
        tfreach.ingest(public / file, "--workspace", f"w{number}")
    assert files and len(tfreach.sql("SELECT DISTINCT workspace FROM edges")) == len(files)
    assert cyclic(tfreach) == []
