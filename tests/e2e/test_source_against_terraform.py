"""The graph that the source alone gives, against Terraform's own."""
import os
import re
import shutil
from collections import defaultdict
from pathlib import Path

import pytest
from conftest import REPOSITORY, run_checked

from terraform_oracle.configuration import generate

SAVED = sorted(
    path.parent for root in ("examples/estate", "tests/corpus/language") for path in REPOSITORY.glob(f"{root}/*/tfplan")
)
TRICKY = sorted(path for path in (REPOSITORY / "tests/corpus/source").iterdir() if path.is_dir())
DOT_EDGE = re.compile(r'^\s*"\[root\] (.*)" -> "\[root\] (.*)"', re.MULTILINE)
DOT_RESOURCE = re.compile(r'^\s*"\[root\] (.*) \(expand\)" \[label = .*shape = "box"\]', re.MULTILINE)


def closure(edges, resources):
    """The pairs of resources that a path joins. `resources` maps a vertex to its address."""
    successors = defaultdict(set)
    for dependent, dependency in edges:
        successors[dependent].add(dependency)
    pairs = set()
    for start, address in resources.items():
        seen, pending = set(), [start]
        while pending:
            fresh = successors[pending.pop()] - seen
            seen |= fresh
            pending.extend(fresh)
        pairs |= {(address, resources[vertex]) for vertex in seen if vertex in resources}
    return pairs


def assert_same_reachability(tfreach, dot):
    resources = {f"{address} (expand)": address for address in DOT_RESOURCE.findall(dot)}
    rows = tfreach.sql("SELECT address FROM nodes WHERE kind IN ('resource', 'data', 'ephemeral')")
    ours = [row["address"] for row in rows]
    assert sorted(ours) == sorted(resources.values())
    edges = [(row["dependent"], row["dependency"]) for row in tfreach.sql("SELECT dependent, dependency FROM edges")]
    assert closure(edges, {address: address for address in ours}) == closure(DOT_EDGE.findall(dot), resources)
    assert tfreach.sql("SELECT inputs FROM workspaces") == [{"inputs": '["source"]'}]
    # Source alone cannot tell what a remote state holds, and says so.
    assert tfreach.sql("SELECT * FROM warnings WHERE code <> 'unread-state'") == []


def source_alone(directory, copy):
    shutil.copytree(directory, copy, ignore=shutil.ignore_patterns("tfplan", "plan.json", "*.dot", "*.jsonl"))
    return copy


@pytest.mark.parametrize("workspace", SAVED, ids=lambda path: path.name)
def test_source_alone_reaches_what_the_exported_graph_does(tfreach, tmp_path, workspace):
    tfreach.ingest(source_alone(workspace, tmp_path / "source"))
    assert_same_reachability(tfreach, (workspace / "graph.dot").read_text())


@pytest.mark.parametrize("workspace", SAVED, ids=lambda path: path.name)
def test_saved_plan_gives_the_edges_and_labels_of_the_directory(tfreach, tmp_path, workspace):
    tfreach.ingest(source_alone(workspace, tmp_path / "source"), "--workspace", "directory")
    tfreach.ingest(workspace / "tfplan", "--workspace", "saved")
    for query in (
        "SELECT dependent, dependency, explicit, implicit FROM edges",
        "SELECT dependent, dependency, kind, argument, reference, file, line, origin FROM edge_labels",
    ):
        directory, saved = (
            sorted(map(str, tfreach.sql(f"{query} WHERE workspace = '{name}'"))) for name in ("directory", "saved")
        )
        assert directory and saved == directory


def compare_with(program, tfreach, directory):
    run_checked([program, "init", "-input=false", "-no-color"], cwd=directory)
    dot = run_checked([program, "graph", "-no-color", "-type=plan"], cwd=directory).stdout
    tfreach.ingest(directory)
    assert_same_reachability(tfreach, dot)


@pytest.mark.parametrize("configuration", TRICKY, ids=lambda path: path.name)
def test_tricky_configuration(tfreach, tmp_path, request, configuration):
    program = request.getfixturevalue("tofu" if configuration.name.startswith("opentofu") else "terraform")
    compare_with(program, tfreach, Path(shutil.copytree(configuration, tmp_path / "source")))


@pytest.mark.parametrize("seed", range(1, 1 + int(os.environ.get("TFREACH_SOURCE_SEEDS", 4))))
def test_random_configuration(tfreach, terraform, write, seed):
    source = {name: text for name, text in generate(seed).files.items() if not name.endswith(".tfstate")}
    compare_with(terraform, tfreach, write(source))
