"""Cycles in the order of an apply."""
import csv
import json
import shutil

import pytest
from answers import gap_codes
from graph_inputs import T, resources

from terraform_oracle.apply_cycles import record_cycle_seed, record_pair, score_pairs
from terraform_oracle.recording import Terraform


@pytest.fixture
def dns(corpus, tmp_path):
    return shutil.copytree(corpus / "apply-cycles" / "dns", tmp_path / "dns")


def gaps(tfreach):
    return gap_codes(tfreach.json("cycles"))


def test_a_loop_is_a_finding_with_what_closes_it_and_the_way_out(tfreach, dns):
    tfreach.ingest(dns)
    [cycle] = tfreach.json("cycles", "--detailed-exitcode", code=2)["cycles"]
    assert [(edge["action"], edge["dependent"]) for edge in cycle["edges"]] == [
        ("destroy", T + "server"), ("destroy_deposed", T + "dns"), ("create", T + "dns")]
    assert [cycle["cut"][key] for key in ("dependent", "dependency", "kind")] == [
        T + "dns", T + "server", "old_dependency"]
    assert (cycle["phase"], cycle["applies"]) == ("apply", [[f"-target={T}dns"], []])
    assert gaps(tfreach) == []
    assert len(tfreach.json("cycles", T + "server")["cycles"]) == 1
    assert tfreach.json("cycles", T + "profile")["cycles"] == []


def test_each_row_has_its_phase_after_the_released_columns(tfreach, dns, corpus):
    tfreach.ingest(dns, corpus / "language" / "cycle")
    rows = list(csv.DictReader(tfreach.run("cycles", "--format", "csv").stdout.splitlines()))
    assert [(row["workspace"], row["phase"]) for row in rows] == [("cycle", "plan"), ("dns", "apply")]
    assert list(rows[0])[-3:] == ["cut", "phase", "applies"]


@pytest.mark.parametrize("name, cut", [("reversed", ("queue", "worker")), ("cbd-a", ("server", "dns")),
                                       ("cbd-b", ("server", "dns"))])
def test_an_apply_graph_shows_its_loop_and_no_false_one(tfreach, corpus, name, cut):
    tfreach.ingest(corpus / "apply-cycles" / "graphs" / f"{name}.dot")
    [cycle] = tfreach.json("cycles")["cycles"]
    assert (cycle["phase"], cycle["cut"]["dependent"], cycle["cut"]["dependency"]) == ("apply", T + cut[0], T + cut[1])


def test_a_graph_beside_the_plan_adds_no_second_loop(tfreach, corpus, dns):
    shutil.copyfile(corpus / "apply-cycles" / "graphs" / "cbd-b.dot", dns / "graph.dot")
    tfreach.ingest(dns)
    assert [cycle["applies"] for cycle in tfreach.json("cycles")["cycles"]] == [[[f"-target={T}dns"], []]]


def test_a_plan_without_the_old_dependencies_proves_nothing(tfreach, dns):
    plan = json.loads((dns / "plan.json").read_text())
    del plan["prior_state"]
    (dns / "plan.json").write_text(json.dumps(plan))
    (dns / "terraform.tfstate").unlink()
    tfreach.ingest(dns)
    assert gaps(tfreach) == ["apply-order"]
    assert tfreach.run("cycles").stdout.startswith("Cannot tell")


def test_a_plan_without_source_shows_what_it_can_with_a_gap(tfreach, dns):
    (dns / "main.tf").unlink()
    tfreach.ingest(dns)
    assert len(tfreach.json("cycles")["cycles"]) == 1 and "apply-order" in gaps(tfreach)


def test_a_state_has_no_apply(tfreach, dns):
    (dns / "plan.json").unlink()
    tfreach.ingest(dns)
    assert tfreach.run("cycles").stdout == "No cycles.\n"


def test_the_flag_of_a_deleted_object_comes_from_the_state_or_the_saved_plan(terraform, tfreach, tmp_path):
    before = resources(a="", b=f"input = {T}a.id\n  lifecycle {{ create_before_destroy = true }}")
    pair = tmp_path / "pair"
    pair.mkdir()
    after = resources(a="triggers_replace = 1")
    assert record_pair(Terraform(terraform, pair), {"main.tf": before}, {"main.tf": after})
    for inputs, outcome in [("plan+state", "found"), ("saved-plan", "found"), ("plan", "missed with a gap")]:
        assert score_pairs(tfreach.binary, [pair], inputs).counts == {outcome: 1}
    tfreach.ingest(pair / "tfplan")
    assert "apply-order" in gaps(tfreach)


@pytest.mark.parametrize("seed, outcome", [(1001, "1 clear"), (1002, "1 found, 1 solved in 2 applies"),
                                           (1004, "1 found, 1 solved in 2 applies")])
def test_cycles_agrees_with_terraform_and_the_way_out_works(seed, outcome, terraform, tfreach, tmp_path):
    pair = tmp_path / f"seed-{seed}"
    record_cycle_seed(seed, Terraform(terraform, pair))
    assert str(score_pairs(tfreach.binary, [pair], "plan+state", terraform)) == outcome
    assert str(score_pairs(tfreach.binary, [pair], "apply-graph")) == outcome.split(",")[0]
