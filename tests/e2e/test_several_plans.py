"""`blast --plan` with the plans of several workspaces."""
import json
import shutil

import pytest

ATTACHMENT = 'module.service["api.v2"].aws_lb_target_group_attachment.this'


@pytest.fixture
def plans(examples):
    return [examples / "proposed" / f"{name}.json" for name in ("network-replace-subnet", "app-replace-release")]


def changes(answer):
    return [(row["workspace"], row["address"], row["effect"]) for row in answer["subjects"] + answer["effects"]
            if row["effect"] != "change"]


def test_one_verdict_counts_each_instance_once(estate, plans):
    both = changes(estate.json("blast", "--plan", plans[0], "--plan", plans[1]))
    assert sorted(both) == sorted({row for plan in plans for row in changes(estate.json("blast", "--plan", plan))})
    assert both.count(("app", ATTACHMENT, "replace")) == 1
    text = estate.run("blast", "--plan", *plans, "--fail-on", "replace", code=1).stdout
    assert text.splitlines()[0].endswith("7 replaced, 5 updated, in 3 workspaces (11 by these plans)")
    assert text.startswith("Applying these 2 plans to ") and "Apply in this order: network, app, storage." in text


def test_a_plan_has_not_seen_what_another_one_does(estate, examples, plans):
    unchanged = examples / "estate/app/plan.json"
    alone, both = estate.json("blast", "--plan", plans[0]), estate.json("blast", "--plan", plans[0], unchanged)
    assert changes(both) == changes(alone) and ("app", ATTACHMENT, "replace") in changes(both)
    assert both["coverage"]["gaps"] == []


def test_the_graver_change_from_another_plan_wins(estate, plans, write):
    plan = json.loads(plans[1].read_text())
    for change in plan["resource_changes"]:
        if change["address"] == ATTACHMENT:
            change["change"]["actions"] = ["update"]
    answer = estate.json("blast", "--plan", plans[0], write({"plan.json": plan}) / "plan.json")
    assert [row["effect"] for row in answer["effects"] if row["address"] == ATTACHMENT] == ["replace"]
    assert ATTACHMENT not in [row["address"] for row in answer["subjects"]]


def test_a_directory_of_plans_and_a_workspace_for_each(estate, plans, tmp_path):
    for name, plan in zip("ab", plans):
        (tmp_path / "plans" / name).mkdir(parents=True)
        shutil.copy(plan, tmp_path / "plans" / name / "plan.json")
    expected = changes(estate.json("blast", "--plan", *plans))
    assert changes(estate.json("blast", "--plan", tmp_path / "plans")) == expected
    assert changes(estate.json("blast", "--plan", *plans, "--workspace", "network", "--workspace", "app")) == expected


def test_the_files_of_one_workspace_are_still_one_plan(estate, examples):
    files = [examples / "estate/app" / name for name in ("plan.json", "tfplan")]
    assert estate.run("blast", "--plan", files[0], "--plan", files[1]).stdout.startswith("Applying this plan to app:")


def test_refusals_name_the_plan(estate, examples, corpus, plans):
    def refusal(*words):
        return estate.run("blast", "--plan", plans[0], *words, code=1).stderr

    assert "is for network too" in refusal(examples / "proposed/network-replace-vpc.json")
    assert "triggers/plan.json: cannot tell which workspace" in refusal(corpus / "language/triggers/plan.json")
    assert "a --workspace for each" in refusal(plans[1], "--workspace", "app")
    assert "takes no subject" in refusal("network:aws_vpc.main")
