"""Rules of Terraform's that are easy to get wrong, each put to Terraform and to `blast`."""
import json

import pytest

from terraform_oracle.recording import Terraform

EMPTY_STATE = {"version": 4, "terraform_version": "1.0.0", "serial": 1, "lineage": "x", "outputs": {}, "resources": []}


def block(name, *lines):
    return f'resource "terraform_data" "{name}" {{\n' + "\n".join(lines).replace("@", "terraform_data.") + "\n}\n"


def reader(path, *lines):
    return ('data "terraform_remote_state" "up" {\nbackend = "local"\n' + f'config = {{ path = "{path}" }}\n'
            + "\n".join(lines).replace("@", "terraform_data.") + "\n}\n")


def planned(workspace, *flags):
    actions, errors = Terraform(workspace.program, workspace.dir).plan(*flags)
    assert not errors
    return actions


def said(tfreach, *words, certainty="certain"):
    effects = tfreach.json("blast", *words)["effects"]
    return {one["address"]: one["effect"] for one in effects if one["certainty"] == certainty}


RULES = {
    "main.tf": block("a", 'input = { x = "1", y = "2" }') + block("other")
    + block("after", "depends_on = [@a]")
    + 'module "waits" {\nsource = "./waits"\ndepends_on = [terraform_data.after]\n}\n'
    + reader("up.json", "depends_on = [@after]")
    + block("id_is_not_null", 'input = [for id in [@a.id] : "kept" if id != null]')
    + block("hash_cannot_fail", "input = try(md5(jsonencode(@other.id)), @a.id)")
    + block("round_trip", "input = jsondecode(jsonencode({ x = @other.id })).x", "triggers_replace = @a.id")
    + block("reads_configured", "input = @round_trip.input")
    + block("whole_try", 'input = try({ x = "known", y = @a.id }, null).x')
    + block("inner_try", 'input = try({ x = "known", y = @a.id }.x, null)')
    + block("ignores", "input = @a.id", "lifecycle { ignore_changes = [input] }")
    + block("ignores_but_replaced", "input = @a.id", "triggers_replace = @a.id",
            "lifecycle { ignore_changes = [input] }")
    + block("reads_ignored", "input = @ignores.input") + block("reads_taken", "input = @ignores_but_replaced.input")
    + block("many", "count = 40", "triggers_replace = count.index == 7 ? @a.id : null")
    + block("one_of_many", "count = 40", "triggers_replace = element(@many[*].id, count.index)")
    + block("all_of_many", "count = 2", "input = join(\",\", @many[*].id)")
    + block("flattens_try", 'input = flatten(["known", try(@a.id, null)])[0]')
    + block("flattens_part", 'input = flatten(["known", try({ x = @a.id }, null).x])[0]')
    + block("length_of_for", "input = length([for part in @a.output : part])")
    + block("first_of_set", 'input = [for id in toset(["!", @a.id]) : id][0]')
    + block("flattens_id", 'input = flatten(["known", @a.id])[0]')
    + block("indexes_an_object", 'lifecycle { replace_triggered_by = [@a.output["x"]] }')
    + block("length_of_object", "input = length(@a.output)")
    + block("ignores_a_key", 'input = { x = @a.id, y = "2" }', 'lifecycle { ignore_changes = [input["y"]] }'),
    "waits/main.tf": reader("up.json"), "up.json": EMPTY_STATE}


def test_what_is_certain_is_what_terraform_plans(applied, tfreach):
    workspace = applied(RULES)
    tfreach.ingest(workspace.export() / "plan.json", workspace.dir / "tfplan")
    real = planned(workspace, "-replace=terraform_data.a")
    assert {"terraform_data.a": "replace", **said(tfreach, "terraform_data.a")} == real
    assert {"module.waits.data.terraform_remote_state.up", "terraform_data.reads_taken"} <= set(real)
    # These depend on a value's type, or on where a new value sorts, which no export says.
    assert set(said(tfreach, "terraform_data.a", certainty="possible")) == {
        "terraform_data.ignores_a_key", "terraform_data.indexes_an_object", "terraform_data.first_of_set"}
    wide = tfreach.sql("SELECT count(*) AS n FROM flows WHERE consumer = 'terraform_data.all_of_many[1]'")
    assert wide == [{"n": 40}]


WITHOUT_SOURCE = {
    "a local brings only what it depends on":
        'locals {\nname = "a-shared-name"\nother = terraform_data.other.id\n}\n' + block("other")
        + block("a", "input = [local.name, local.other]")
        + block("b", "input = @a.id", "triggers_replace = local.name"),
    "an id is found in another spelling":
        'locals { names = [for id in [terraform_data.a.id, terraform_data.other.id] : upper(replace(id, "-", ""))] }\n'
        + block("a") + block("other") + block("b", 'input = "x-${local.names[0]}"')
        + block("c", 'input = "x-${local.names[1]}"'),
    "a script is read through its base64":
        'locals { ids = [terraform_data.a.id, terraform_data.other.id] }\n' + block("a") + block("other")
        + block("b", 'input = base64encode("echo ${local.ids[0]}")')
        + block("c", 'input = base64encode("echo ${local.ids[1]}")')}


@pytest.mark.parametrize("case", WITHOUT_SOURCE)
def test_without_source(applied, tfreach, case):
    workspace = applied({"main.tf": WITHOUT_SOURCE[case]})
    folder = workspace.export()
    real = planned(workspace, "-replace=terraform_data.a")
    for name in ("main.tf", "tfplan"):
        (folder / name).unlink()
    tfreach.ingest(folder)
    assert {"terraform_data.a": "replace", **said(tfreach, "terraform_data.a", certainty="possible")} == real


def test_reading_a_whole_module_brings_its_depends_on(applied, tfreach):
    readers = (reader("up.json", "defaults = { x = module.m[count.index].known }", "count = 1")
               + reader("up.json", "defaults = { x = module.m[0].known }").replace('"up"', '"one_output"'))
    workspace = applied({
        "main.tf": block("a") + readers
        + 'module "m" {\nsource = "./m"\ncount = 1\ndepends_on = [terraform_data.a]\n}\n'
        + 'module "counted" {\nsource = "./counted"\ncount = length(module.m)\n}\n',
        "counted/main.tf": reader("up.json"),
        "m/main.tf": block("inside") + 'output "known" { value = "x" }\n', "up.json": EMPTY_STATE})
    tfreach.ingest(workspace.export())
    real = planned(workspace, "-replace=terraform_data.a")
    assert {"terraform_data.a": "replace", **said(tfreach, "terraform_data.a")} == real and len(real) == 3


def test_only_the_outputs_of_a_deferred_state_lose_their_type(applied, tfreach):
    state = "data.terraform_remote_state.up"
    workspace = applied({
        "main.tf": block("a") + reader("up.json", "defaults = { x = @a.id }") + "".join(
            block(name, f'input = flatten(["known", {state}.{name}.x])[0]') for name in ("defaults", "outputs")),
        "up.json": EMPTY_STATE})
    tfreach.ingest(workspace.export())
    real = planned(workspace, "-replace=terraform_data.a")
    assert {"terraform_data.a": "replace", **said(tfreach, "terraform_data.a")} == real
    assert "terraform_data.outputs" in real and "terraform_data.defaults" not in real


def test_a_count_that_may_stay_known_is_a_limit_and_no_failure(applied, tfreach):
    # Neither a plan nor an ignored argument tells whether the value is a list or a tuple.
    files = {"main.tf": block("a", 'input = ["x", "y"]', "lifecycle { ignore_changes = [input] }")}
    applied(files)
    workspace = applied({"main.tf": files["main.tf"] + block("b", "count = length(@a.output)")})
    tfreach.ingest(workspace.export() / "plan.json", workspace.dir / "tfplan")
    answer = tfreach.json("blast", "terraform_data.a")
    assert planned(workspace, "-replace=terraform_data.a") == {"terraform_data.a": "replace"}
    assert answer["failures"] == [] and "workspace:terraform_data.b turns unknown" in answer["coverage"]["limits"][0]


def test_the_order_of_each_replacement(applied, tfreach):
    workspace = applied({"main.tf": block("a") + block("b", "triggers_replace = @a.id")
                         + block("c", "triggers_replace = @b.id", "lifecycle { create_before_destroy = true }")
                         + block("d", "triggers_replace = @c.id")})
    tfreach.ingest(workspace.export() / "plan.json", workspace.dir / "tfplan")
    answer = tfreach.json("blast", "terraform_data.a")
    plan = json.loads((workspace.export("-replace=terraform_data.a") / "plan.json").read_text())
    real = {one["address"]: "+/-" if one["change"]["actions"][0] == "create" else "-/+"
            for one in plan["resource_changes"]}
    assert {one["address"]: one["order"] for one in answer["subjects"] + answer["effects"]} == real
    assert set(real.values()) == {"+/-", "-/+"}


@pytest.fixture
def ordered(applied):
    return applied({
        "main.tf": block("a", "count = 2") + "locals { first = terraform_data.a[0].id }\n"
        + block("b", "count = 2", "input = local.first") + block("none", "count = 0", "depends_on = [@b]")
        + block("c", "depends_on = [@none]") + block("apart")
        + 'module "m" {\nsource = "./m"\nfor_each = toset(["x", "y"])\ngiven = terraform_data.c.id\n}\n'
        + block("last", 'input = module.m["y"].made'),
        "m/main.tf": 'variable "given" {}\noutput "made" { value = terraform_data.second.id }\n'
        + block("first", "input = var.given") + block("second", "input = @first.id")})


def test_destroying_takes_what_a_targeted_destroy_takes(ordered, tfreach):
    tfreach.ingest(ordered.export())
    for target in ("terraform_data.a[1]", 'module.m["x"].terraform_data.first', "terraform_data.apart"):
        real = planned(ordered, "-destroy", f"-target={target}")
        assert {target: "delete", **said(tfreach, target, "--action", "destroy")} == real


def test_the_next_plan_of_another_workspace(applied, tfreach):
    up = applied({"main.tf": block("a", "count = 2") + 'output "ids" { value = terraform_data.a[*].id }\n'}, "up")
    ids = "data.terraform_remote_state.up.outputs.ids"
    down = applied({"main.tf": reader("../up/terraform.tfstate") + block("first", f"triggers_replace = {ids}[0]")
                    + block("second", f"triggers_replace = {ids}[1]") + block("counts", f"input = length({ids})")
                    + block("follows", "input = @first.id") + block("keyed", f"for_each = toset({ids})")
                    + block("tries", f"input = try({ids}, [])[1]")}, "down")
    tfreach.ingest(up.export(), down.export())
    predicted = said(tfreach, "up:terraform_data.a[0]")
    up.terraform("apply", "-auto-approve", "-replace=terraform_data.a[0]")
    real = {address: "replace" if action == "delete" else action
            for address, action in planned(down).items() if action != "create"}
    assert predicted == real and len(real) == 3


PROPOSED = """
variable "names" { default = ["a", "c"] }
variable "port" { default = "1" }
variable "late" { default = null }
variable "fails" { default = false }
output "names" { value = var.names }
output "by_name" { value = { for name in var.names : name => upper(name) } }
output "late" { value = var.late }
output "login" {
  value = { host = "db", port = var.port }
  sensitive = true
}
""" + block("guard", "lifecycle {\nprecondition {\ncondition = !var.fails\nerror_message = \"No.\"\n}\n}")


def test_proposed_changes_to_outputs(applied, tfreach):
    up = applied({"main.tf": PROPOSED}, "up")
    down = applied({"main.tf": reader("../up/terraform.tfstate")
                    + "locals { up = data.terraform_remote_state.up.outputs }\n"
                    + block("whole", "input = local.up.names") + block("counts", "input = length(local.up.by_name)")
                    + block("keyed", "for_each = toset(local.up.names)") + block("first", "input = local.up.names[0]")
                    + block("host", "input = local.up.login.host")
                    + 'output "passed" { value = local.up.by_name }\n'
                    + block("waits", 'input = try(local.up.late, "none")')}, "down")
    last = applied({"main.tf": reader("../down/terraform.tfstate")
                    + block("kept", "input = data.terraform_remote_state.up.outputs.passed.a")}, "last")
    tfreach.ingest(up.export(), down.export(), last.export())

    def propose(**variables):
        (up.dir / "terraform.tfvars.json").write_text(json.dumps(variables))
        return "--plan", up.export() / "plan.json", "--workspace", "up"

    def limits(words):
        return " ".join(tfreach.json("blast", *words)["coverage"]["limits"])

    whole, counts = {"terraform_data.whole": "update"}, {"terraform_data.counts": "update"}
    for names in ["a", "c", "d"], ["a"], ["a", "b", "c"]:
        words = propose(names=names)
        assert said(tfreach, *words) == whole
        assert said(tfreach, *words, certainty="possible").items() >= counts.items()
        assert "for_each of down:terraform_data.keyed" in limits(words)
        assert ("The plan removes" in limits(words)) == (names == ["a"])
    up.terraform("apply", "tfplan")
    assert planned(down) == {**whole, **counts, 'terraform_data.keyed["b"]': "create"}

    words = propose(names=names, port="2", late="now")
    assert said(tfreach, *words) == {}
    assert said(tfreach, *words, certainty="possible") == {"terraform_data.host": "update"}
    assert "adds an output that down:data.terraform_remote_state.up asks for" in limits(words)

    words = propose(names=names, fails=True)
    assert "The plan failed" in limits(words)
    assert "cannot pass" in tfreach.run("blast", *words, "--fail-on", "replace", code=1).stderr


def test_an_import_id_that_turns_unknown_fails_the_plan(applied, tfreach):
    files = {"main.tf": block("a") + block("adopted")}
    applied(files)
    workspace = applied({**files, "import.tf": "import {\nto = terraform_data.adopted\nid = terraform_data.a.id\n}\n"})
    tfreach.ingest(workspace.export())
    _, errors = Terraform(workspace.program, workspace.dir).plan("-replace=terraform_data.a")
    assert errors == ["Invalid import id argument"]
    failures = tfreach.json("blast", "terraform_data.a")["failures"]
    assert [(one["address"], one["reason"], one["certainty"]) for one in failures] == [
        ("terraform_data.adopted", "unknown_import", "certain")]
