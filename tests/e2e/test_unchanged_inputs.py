"""Inputs that are as they were last night are not analysed again, and any others are."""
import json
import shutil
import zipfile
from datetime import datetime, timezone

import pytest
from checkouts import replace
from stored import is_analysed

LATER = f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}"


def edit_saved_plan(file, entry, old, new):
    with zipfile.ZipFile(file) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    assert old in entries[entry]
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content.replace(old, new) if name == entry else content)


@pytest.fixture
def app(examples, tmp_path):
    return shutil.copytree(examples / "estate/app", tmp_path / "app")


def test_what_differs_between_any_two_plans_needs_no_analysis(tfreach, app):
    plan = json.loads((app / "plan.json").read_text())
    (app / "plan.json").write_text("a line of a log\n" + json.dumps(plan))
    edit_saved_plan(app / "tfplan", "tfconfig/m-/main.tf", b'"aws_ssm_parameter"', b'"aws_other"')
    first, = tfreach.json("ingest", app)["workspaces"]
    assert first["warnings"] and first["notices"]

    edit_saved_plan(app / "tfplan", "tfplan", plan["timestamp"].encode(), LATER.encode())
    plan.update(timestamp=LATER, relevant_attributes=plan["relevant_attributes"][::-1])
    (app / "plan.json").write_text("a line of a log\n" + json.dumps(plan))
    assert not is_analysed(tfreach, app)
    assert tfreach.sql("SELECT captured_at FROM workspaces") == [{"captured_at": LATER}]
    assert tfreach.json("ingest", app)["workspaces"] == [{**first, "status": "unchanged"}]
    assert "is older than the latest" in tfreach.ingest(app, "--at", "2020-01-01", code=1).stderr


def test_two_exports_by_terraform_have_one_digest(tfreach, applied):
    workspace = applied({"main.tf": "".join(f"""
resource "terraform_data" "a{n}" {{}}
resource "terraform_data" "b{n}" {{
  input = terraform_data.a{n}.id
  lifecycle {{
    precondition {{
      condition     = terraform_data.a{n}.id != ""
      error_message = "No id."
    }}
  }}
}}
output "o{n}" {{ value = terraform_data.b{n}.id }}
""" for n in range(10))})
    tfreach.ingest(workspace.export("-replace=terraform_data.a0"))
    assert not is_analysed(tfreach, workspace.export("-replace=terraform_data.a0"))


@pytest.mark.parametrize("change", [
    lambda app: replace(app / "plan.json", '"errored":false', '"errored":true'),
    lambda app: replace(app / "plan.json", '"variables":{', '"variables":{"timestamp":{"value":1},'),
    lambda app: replace(app / "graph.dot", "newrank", "oldrank"),
    lambda app: (app / "graph.dot").unlink(),
    lambda app: replace(app / "main.tf", "\nresource", "\n\nresource"),
    lambda app: replace(app / "modules/service/main.tf", "\nresource", "\n\nresource"),
    lambda app: (app / "modules/service/main.tf").rename(app / "modules/service/other.tf"),
    lambda app: (app / "modules/service/more.tf").write_text("locals {}\n"),
    lambda app: (app / "modules/service/broken.tf").write_text("locals {\n"),
    lambda app: shutil.rmtree(app / "modules/service"),
])
def test_a_change_to_an_export_or_to_the_source_is_analysed(tfreach, app, change):
    (app / "tfplan").unlink()
    tfreach.ingest(app)
    change(app)
    assert is_analysed(tfreach, app)


@pytest.mark.parametrize("entry, old, new", [("tfconfig/m-service/main.tf", b"\nresource", b"\n\nresource"),
                                             ("tfplan", b"prod/app", b"test/app")])
def test_a_change_inside_the_saved_plan_is_analysed(tfreach, app, entry, old, new):
    tfreach.ingest(app)
    edit_saved_plan(app / "tfplan", entry, old, new)
    assert is_analysed(tfreach, app, "--force")


def test_other_flags_or_another_build_analyse_again(tfreach, app, tmp_path):
    tfreach.ingest(app)
    assert is_analysed(tfreach, app, "--values")
    assert not is_analysed(tfreach, app, "--values")
    tfreach.binary = shutil.copy(tfreach.binary, tmp_path)
    with open(tfreach.binary, "ab") as binary:
        binary.write(b"\0")
    assert is_analysed(tfreach, app, "--values")


def test_source_alone_leaves_no_digest(tfreach, write):
    tfreach.ingest(write({"main.tf": 'locals { password = "hunter2" }\n'}))
    assert tfreach.sql("SELECT inputs_digest FROM workspace") == [{"inputs_digest": None}]
