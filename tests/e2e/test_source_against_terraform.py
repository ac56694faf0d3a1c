"""The graph that the source alone gives, against Terraform's own."""
import os
import shutil
from pathlib import Path

import pytest
from conftest import REPOSITORY, run_checked
from graph_inputs import dot_reachability, dot_resources, reachability

from terraform_oracle.configuration import generate

SAVED = sorted(
    path.parent for root in ("examples/estate", "tests/corpus/language") for path in REPOSITORY.glob(f"{root}/*/tfplan")
)
TRICKY = sorted(path for path in (REPOSITORY / "tests/corpus/source").iterdir() if path.is_dir())


def assert_same_reachability(tfreach, dot):
    rows = tfreach.sql("SELECT address FROM nodes WHERE kind IN ('resource', 'data', 'ephemeral')")
    assert sorted(row["address"] for row in rows) == sorted(dot_resources(dot).values())
    assert reachability(tfreach, "source") == dot_reachability(dot)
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
    compare_with(terraform, tfreach, write(source, "source"))
