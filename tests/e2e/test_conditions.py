"""The conditions command and view."""
import pytest
from answers import columns
from conftest import Workspace


def condition(kind, expression, message):
    return f'{kind} {{\ncondition = {expression}\nerror_message = "{message}"\n}}\n'


def resource(name, *conditions, body=""):
    return f'resource "terraform_data" "{name}" {{\n{body}\nlifecycle {{\n{"".join(conditions)}}}\n}}\n'


def summary(tfreach, *args, keys=("address", "kind", "status", "decided", "blocks")):
    return columns(tfreach.json("conditions", *args)["conditions"], *keys)


def test_errored_plan(tfreach, corpus):
    tfreach.ingest(corpus / "language/conditions")
    attachment, server = "terraform_data.attachment", "terraform_data.server"
    expected = [
        ("var.size", "validation", "pass", "plan", [attachment, server]),
        (server, "precondition", "unknown", "plan", [attachment, server]),
        (server, "postcondition", "unknown", "apply", [attachment]),
        ("terraform_data.volume", "postcondition", "fail", "plan", [attachment]),
        ("output.first_server", "precondition", "pass", "plan", []),
        ("check.capacity", "assert", "fail", "plan", []),
    ]
    assert summary(tfreach) == expected
    rows = tfreach.tuples("SELECT address, kind, status, decided FROM conditions ORDER BY line")
    assert rows == [row[:4] for row in expected]
    keys = ("expression", "error_message", "file", "line", "fails_run")
    assert summary(tfreach, "--status", "fail", keys=keys) == [
        ('self.input == "encrypted"', "The volume must be encrypted.", "main.tf", 36, True),
        ("var.size > 2", "Three servers are advised.", "main.tf", 57, False),
    ]
    text = tfreach.run("conditions", "--detailed-exitcode", code=2).stdout
    assert f"It fails the run and blocks {attachment}." in text and "It only warns, and blocks nothing." in text


def test_a_subject_has_its_own_conditions_and_the_failures_that_block_it(tfreach, corpus):
    tfreach.ingest(corpus / "language/conditions")
    assert summary(tfreach, "terraform_data.attachment", keys=["address"]) == [("terraform_data.volume",)]
    assert summary(tfreach, "terraform_data.server[1]", keys=["kind"]) == [("precondition",), ("postcondition",)]
    assert tfreach.run("conditions", "terraform_data.image", "--detailed-exitcode").stdout == "No conditions found.\n"


def test_plan_alone_gives_results_and_says_what_it_lacks(tfreach, corpus):
    tfreach.ingest(corpus / "language/conditions/plan.json")
    keys = ("address", "kind", "expression", "error_message", "blocks")
    assert summary(tfreach, "terraform_data.volume", keys=keys) == [
        ("terraform_data.volume", "unknown", None, "The volume must be encrypted.", ["terraform_data.attachment"])]
    assert any("No source" in limit for limit in tfreach.json("conditions")["coverage"]["limits"])


def test_a_graph_alone_does_not_pass_for_having_no_conditions(tfreach, corpus):
    tfreach.ingest(corpus / "language/conditions/graph.dot")
    assert "Where there is no source" in tfreach.run("conditions").stdout


def test_source_alone_gives_no_result(tfreach, corpus, write):
    tfreach.ingest(write({"main.tf": (corpus / "language/conditions/main.tf").read_text()}))
    assert summary(tfreach, "--status", "none", keys=["status"]) == [(None,)] * 6
    assert summary(tfreach, "var.size", keys=["decided"]) == [("plan",)]


def test_messages_are_stored_as_prose_unless_they_repeat_a_secret(tfreach, write):
    tfreach.ingest(write({"main.tf": f"""variable "pin" {{
          sensitive = true
          {condition("validation", "length(var.pin) > 5", "Too short.")}
          {condition("validation", 'var.pin != "opensesame"', "Anything but opensesame.")}
        }}
        check "c" {{
          assert {{
            condition     = path.module != ""
            error_message = <<-EOT
              Not ${{path.module}}.
              Try again.
            EOT
          }}
        }}"""}))
    assert summary(tfreach, keys=("expression", "error_message")) == [
        ("length(var.pin) > ***", "Too short."),
        ('var.pin != "***"', "***"),
        ('path.module != ""', "Not ${path.module}.\nTry again."),
    ]


@pytest.fixture
def planned(terraform, write, tfreach):
    def plan(files):
        workspace = Workspace(terraform, write(files))
        workspace.terraform("init", "-input=false")
        tfreach.ingest(workspace.export())

    return plan


def test_conditions_of_one_block_are_told_apart_by_the_message(tfreach, planned):
    passes, fails = "var.n == 1", "var.n == 2"
    planned({"main.tf": 'variable "n" { default = 1 }\n' + "".join([
        resource("literal", condition("precondition", passes, "First."), condition("precondition", fails, "Second."),
                 condition("postcondition", passes, "Third.")),
        resource("template", condition("precondition", fails, "Got ${var.n} items."),
                 condition("precondition", passes, "Lost ${var.n} items.")),
        resource("computed", condition("precondition", fails, "Got ${var.n}."),
                 condition("precondition", fails, "${upper(var.n)}")),
        resource("twins", condition("precondition", passes, "Same."), condition("precondition", fails, "Same.")),
        resource("both", condition("precondition", fails, "Same."), condition("precondition", fails, "Same.")),
        resource("counted", condition("precondition", "count.index != var.n", "Odd."), body="count = 3"),
        resource("behind", condition("precondition", passes, "Fine."), body="input = terraform_data.twins.id"),
    ])})

    def results(name):
        return [row for row in tfreach.json("conditions", name)["conditions"] if row["address"] == name]

    def statuses(name):
        return [row["status"] for row in results(f"terraform_data.{name}")]

    assert statuses("literal") == ["pass", "fail", "unknown"]
    assert statuses("template") == ["fail", "pass"]
    assert statuses("computed") == ["fail", "fail"]
    assert statuses("twins") == ["ambiguous", "ambiguous"]
    assert "cannot be told" in results("terraform_data.twins")[0]["note"]
    assert statuses("both") == ["fail", "fail"]
    assert results("terraform_data.counted")[0]["note"] == "in terraform_data.counted[1]"
    assert statuses("behind") == ["unknown"] and "not reached" in results("terraform_data.behind")[0]["note"]


def test_a_failure_in_a_module_blocks_what_uses_it(tfreach, planned):
    planned({
        "main.tf": """module "m" {
              source   = "./m"
              for_each = toset(["ok", "bad"])
              name     = each.key
            }
            resource "terraform_data" "reader" { input = module.m["bad"].id }
            resource "terraform_data" "apart" {}""",
        "m/main.tf": f"""variable "name" {{
              {condition("validation", 'var.name != "bad"', "Bad name.")}
            }}
            resource "terraform_data" "user" {{ input = var.name }}
            resource "terraform_data" "other" {{}}
            output "id" {{ value = terraform_data.user.id }}""",
    })
    assert summary(tfreach, "module.m") == [
        ("module.m.var.name", "validation", "fail", "plan", ["module.m.terraform_data.user", "terraform_data.reader"])]
