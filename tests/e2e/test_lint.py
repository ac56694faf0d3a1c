"""The frame of lint, and its rules that look within one workspace."""
import random

import pytest

BASE = 'resource "t_base" "a" {}\n'
PRECONDITION = 'lifecycle {\nprecondition {\ncondition = %s\nerror_message = "No."\n}\n}'


def block(name, *lines, header='resource "t_x"'):
    return "\n".join([f'{header} "{name}" {{', *lines, "}\n"])


def call(name, *lines, source="./m"):
    return block(name, f'source = "{source}"', *lines, header="module")


@pytest.fixture
def lint(tfreach, write):
    def run(rule, main, *args, **modules):
        tfreach.ingest(write({"main.tf": BASE + main, **{f"{name}/main.tf": text for name, text in modules.items()}}))
        return tfreach.json("lint", "--rule", rule, *args)["findings"]

    return run


def addresses(findings):
    return [finding["address"] for finding in findings]


def test_network(tfreach, examples):
    tfreach.ingest(examples / "estate/network")
    keys = ("rule", "address", "file", "line", "waves_saved", "waves_sooner")
    findings = tfreach.json("lint", "--detailed-exitcode", code=2)["findings"]
    assert [tuple(finding[key] for key in keys) for finding in findings] == [
        ("hidden-dependency", "aws_internet_gateway.this", "main.tf", 30, 1, 1),
        ("redundant-depends-on", "aws_nat_gateway.this", "main.tf", 66, 0, 0),
        ("incidental-edge", "module.private.aws_route_table.this", "main.tf", 74, 0, 3),
        ("incidental-edge", "aws_cloudwatch_log_group.flow", "main.tf", 96, 0, 1),
        ("incidental-edge", "aws_ssm_parameter.cidr", "main.tf", 106, 0, 1),
    ]
    assert findings[1]["message"] == "depends_on aws_eip.nat is redundant: allocation_id already refers to it"
    assert findings[3]["message"] == "waits for aws_vpc.main only because of a tag (tags.VpcId)"


def test_subject_and_rule_narrow_the_findings(tfreach, examples):
    tfreach.ingest(examples / "estate")
    assert addresses(tfreach.json("lint", "app", "--rule", "module-depends-on")["findings"]) == ["module.worker"]
    assert addresses(tfreach.json("lint", "module.private")["findings"]) == ["module.private.aws_route_table.this"]
    two = tfreach.json("lint", "network", "--rule", "hidden-dependency", "--rule", "redundant-depends-on")
    assert addresses(two["findings"]) == ["aws_internet_gateway.this", "aws_nat_gateway.this"]
    assert tfreach.run("lint", "network:aws_vpc.main", "--detailed-exitcode").stdout == "No findings.\n"
    assert "incidental-edge" in tfreach.run("lint", "--rule", "incidental", code=1).stderr


def test_without_source_only_what_the_plan_proves_is_reported(tfreach, examples):
    tfreach.ingest(examples / "estate/network/plan.json", "--workspace", "network")
    answer = tfreach.json("lint")
    assert [(one["rule"], one["file"]) for one in answer["findings"]] == [("redundant-depends-on", None)]
    assert any("no source for network" in limit for limit in answer["coverage"]["limits"])


@pytest.mark.parametrize("lines, is_found", [
    (["tags = merge({}, { A = t_base.a.id })"], True),
    (['description = "Of ${t_base.a.id}"'], True),
    (["tag {", "value = t_base.a.id", "}"], True),
    (["count = length(t_base.a)"], True),
    (["for_each = t_base.a", "name = each.key"], True),
    (["for_each = t_base.a", "tags = { A = each.value.id }"], True),
    ([PRECONDITION % "t_base.a.ready"], True),
    (["for_each = t_base.a", "subnet = each.value.id"], False),
    (["for_each = toset(t_base.a[*].id)", "subnet = each.key"], False),
    (["tags = { A = t_base.a.id }", "vpc = t_base.a.id"], False),
    (["tags = { A = t_base.a.id }", "depends_on = [t_base.a]"], False),
    (["tags = { A = t_base.a.id }", "subnet = t_x.between.id"], False),
    (["tags = { A = t_base.a.id }", "subnet = module.remote.id"], False),
    (["tags = { Account = data.t_x.account.id }"], False),
    (["target_tags = [t_base.a.name]"], False),
])
def test_incidental_edge(lint, lines, is_found):
    others = block("between", "vpc = t_base.a.id") + block("account", header='data "t_x"')
    others += call("remote", "vpc = t_base.a.id", source="acme/remote/aws")
    assert addresses(lint("incidental-edge", block("x", *lines) + others)) == ["t_x.x"] * is_found


def test_a_data_source_searches_by_its_tags(lint):
    assert lint("incidental-edge", block("x", "tags = { A = t_base.a.id }", header='data "t_x"')) == []


def test_common_tags_are_one_finding_with_the_saving_of_all(lint):
    users = "".join(block(name, "tags = local.tags") for name in "xyz")
    [finding] = lint("incidental-edge", "locals { tags = { A = t_base.a.id } }\n" + users)
    assert (finding["address"], finding["also"], finding["waves_saved"]) == ("t_x.x", ["t_x.y", "t_x.z"], 1)


def test_a_tag_that_a_caller_passes_is_reported_at_the_call(lint):
    module = 'variable "tags" {}\n' + block("x", "tags = var.tags")
    [finding] = lint("incidental-edge", call("m", "tags = { A = t_base.a.id }"), m=module)
    assert (finding["address"], finding["file"], finding["line"]) == ("module.m.t_x.x", "main.tf", 4)


TWO_OUTPUTS = "".join(block(name) + f'output "{name}" {{ value = t_x.{name}.id }}\n' for name in "pq")


@pytest.mark.parametrize("main, is_found", [
    (block("x", "a = t_base.a.id", "depends_on = [t_base.a]"), True),
    (block("x", "a = t_x.y.id", "depends_on = [t_base.a]") + block("y", "a = t_base.a.id"), True),
    (block("x", "a = t_x.y.id", "depends_on = [t_base.a]") + block("y", "depends_on = [t_base.a]"), False),
    (block("x", "a = t_x.y.id", "depends_on = [t_base.a]") + block("y", "tags = { A = t_base.a.id }"), False),
    (block("x", "depends_on = [t_base.a]"), False),
    (block("x", "a = t_base.a.id", "depends_on = [t_base.a]", header='data "t_x"'), True),
    (block("x", "a = local.a", "depends_on = [t_base.a]", header='data "t_x"') + "locals { a = t_base.a.id }", False),
    (block("x", "a = module.m.p", "depends_on = [module.m]") + call("m"), False),
    (block("x", "a = [module.m.p, module.m.q]", "depends_on = [module.m]") + call("m"), True),
    (block("x", "a = [module.r.p, t_base.a.id]", "depends_on = [module.r]")
     + call("r", "a = t_base.a.id", source="acme/remote/aws"), False),
])
def test_redundant_depends_on(lint, main, is_found):
    assert len(lint("redundant-depends-on", main, m=TWO_OUTPUTS)) == is_found


@pytest.mark.parametrize("rest, is_found", [
    ("", True), (block("y"), False), (block("y", "a = var.a", header='data "t_x"'), False)])
def test_depends_on_of_a_call_is_redundant_only_if_all_inside_waits_anyway(lint, rest, is_found):
    module = 'variable "a" {}\n' + block("x", "a = var.a") + rest
    main = call("m", "a = t_base.a.id", "depends_on = [t_base.a]")
    assert len(lint("redundant-depends-on", main, m=module)) == is_found


def test_a_module_called_twice_gives_one_finding(lint):
    module = BASE + block("x", "a = t_base.a.id", "depends_on = [t_base.a]")
    [finding] = lint("redundant-depends-on", call("one") + call("two"), m=module)
    assert (finding["address"], finding["also"]) == ("module.one.t_x.x", ["module.two.t_x.x"])


def test_a_module_of_several_workspaces_gives_one_finding_with_its_callers(tfreach, write):
    module = BASE + block("x", "a = t_base.a.id", "depends_on = [t_base.a]")
    backend = 'terraform {\nbackend "local" {}\n}\n'
    tfreach.ingest(write({"m/main.tf": module, "a/main.tf": backend + call("one", source="../m"),
                          "b/c/main.tf": backend + call("two", source="../../m"),
                          "copy/m/main.tf": module, "copy/main.tf": backend + call("one")}))
    assert [(one["workspace"], one["callers"]) for one in tfreach.json("lint")["findings"]] == [
        ("a", ["a:module.one.t_x.x", "b/c:module.two.t_x.x"]), ("copy", [])]
    assert "shared by a:module.one.t_x.x, b/c:module.two.t_x.x" in tfreach.run("lint").stdout
    assert addresses(tfreach.json("lint", "b/c")["findings"]) == ["module.two.t_x.x"]


def test_tags_that_configure_a_resource_are_no_annotation(lint):
    blocks = [("google_monitoring_notification_channel", "labels = { email_address = t_base.a.id }"),
              ("google_monitoring_notification_channel", "user_labels = { team = t_base.a.id }"),
              ("google_compute_instance", "tags = [t_base.a.id]"),
              ("google_compute_instance", "labels = { team = t_base.a.id }"),
              ("aws_s3_bucket_metric", "filter { tags = { A = t_base.a.id } }")]
    main = "".join(block(f"n{at}", line, header=f'resource "{kind}"') for at, (kind, line) in enumerate(blocks))
    assert addresses(lint("incidental-edge", main)) == ["google_monitoring_notification_channel.n1",
                                                        "google_compute_instance.n3"]


def test_findings_in_installed_modules_are_counted_and_shown_on_request(tfreach, write):
    tfreach.ingest(write({
        "main.tf": call("m", source="acme/m/aws"),
        ".terraform/modules/m/main.tf": BASE + block("x", "a = t_base.a.id", "depends_on = [t_base.a]"),
        ".terraform/modules/modules.json": {"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]},
    }))
    assert "--installed adds 1 finding" in tfreach.run("lint", "--detailed-exitcode").stderr
    assert addresses(tfreach.json("lint", "--installed")["findings"]) == ["module.m.t_x.x"]


@pytest.mark.parametrize("inner, is_found", [(block("d", header='data "t_x"'), True), (block("r"), False)])
def test_module_depends_on_sees_nested_data_sources(lint, inner, is_found):
    findings = lint("module-depends-on", call("m", "depends_on = [t_base.a]"), m=call("n", source="../n"), n=inner)
    assert [(one["line"], one["waves_saved"]) for one in findings] == [(4, 1)] * is_found
    assert all("defers module.m.module.n.data.t_x.d until" in one["message"] for one in findings)


@pytest.mark.parametrize("lines, is_found", [
    (["a = local.far"], True), (["a = local.near"], False), (["a = local.far", "b = t_base.a.id"], False)])
def test_hidden_dependency(lint, lines, is_found):
    findings = lint("hidden-dependency", "locals {\nnear = t_base.a.id\nfar = local.near\n}\n" + block("x", *lines))
    assert [one["message"] for one in findings] == [
        "a hides a dependency on t_base.a behind 2 locals: local.far → local.near → t_base.a.id"] * is_found


@pytest.mark.parametrize("value, message", [
    ("module.m[0].last", "module.m[0].last makes it wait for a chain of 3 resources"),
    ("module.m[count.index].first", "module.m[count.index].first makes it wait for the whole module, which holds a"),
    ("module.m[0].first", None),
])
def test_slow_output(lint, value, message):
    module = block("a") + block("b", "a = t_x.a.id") + block("c", "b = t_x.b.id")
    module += 'output "first" { value = t_x.a.id }\noutput "last" { value = t_x.c.id }'
    findings = lint("slow-output", call("m", "count = 1") + block("x", "count = 1", f"a = {value}"), m=module)
    assert [(one["address"], one["message"].startswith(message), one["waves_saved"], one["waves_sooner"])
            for one in findings] == [("t_x.x", True, 1, 3)] * bool(message)


def test_a_cycle_is_left_to_the_cycles_command(tfreach, write):
    cycle = block("x", "tags = { A = t_x.y.id }") + block("y", "a = local.a", "depends_on = [t_x.x]")
    tfreach.ingest(write({"main.tf": cycle + "locals {\na = local.b\nb = t_x.x.id\n}"}))
    assert tfreach.json("lint")["findings"] == []


@pytest.mark.parametrize("seed", range(3))
def test_many_depends_ons_agree_with_a_plain_search(lint, seed):
    chance = random.Random(seed)
    blocks, reaches, redundant = [block("n0")], [set()], []
    for at in range(1, 300):
        reads = {chance.randrange(max(0, at - 12), at) for _ in range(chance.choice([0, 1, 2, 2]))}
        awaited = chance.randrange(at)
        reaches.append(reads.union(*(reaches[read] for read in reads)))
        blocks.append(block(f"n{at}", f"depends_on = [t_x.n{awaited}]", *(f"a{n} = t_x.n{n}.id" for n in reads)))
        redundant += [f"t_x.n{at}"] * (awaited in reaches[at])
    assert 20 < len(redundant) < 280
    assert addresses(lint("redundant-depends-on", "".join(blocks))) == redundant
