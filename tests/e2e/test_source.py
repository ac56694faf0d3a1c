"""What is read from the source, and what is said when it cannot be."""
import json
import shutil

import pytest
from checkouts import replace
from stored import stored_bytes

SECRET = "hunter2-Zk81-canary"


def labels(tfreach, where="kind NOT IN ('module', 'provider')", columns="dependent, dependency, kind, argument"):
    return {tuple(row.values()) for row in tfreach.sql(f"SELECT {columns} FROM edge_labels WHERE {where}")}


def warnings(tfreach):
    return [(row["code"], row["message"]) for row in tfreach.sql("SELECT code, message FROM warnings")]


def resources(tfreach):
    return {row["address"]: row["file"] for row in tfreach.sql("SELECT * FROM nodes WHERE kind = 'resource'")}


def manifest(*records):
    return {".terraform/modules/modules.json": {"Modules": [{"Key": "", "Source": "", "Dir": "."}, *records]}}


def test_depends_on_and_a_reference_are_one_edge_with_both_labels(tfreach, examples):
    tfreach.ingest(examples / "estate/network")
    pair = "dependent = 'aws_nat_gateway.this' AND dependency = 'aws_eip.nat'"
    assert tfreach.sql(f"SELECT explicit, implicit FROM edges WHERE {pair}") == [{"explicit": 1, "implicit": 1}]
    assert labels(tfreach, pair, "kind, argument, reference, file, line, origin") == {
        ("reference", "allocation_id", "aws_eip.nat[count.index].id", "main.tf", 64, "source"),
        ("depends_on", "depends_on", "aws_eip.nat", "main.tf", 66, "source"),
    }


def test_every_kind_of_label_has_its_argument_reference_and_line(tfreach, write):
    tfreach.ingest(write({"main.tf": """resource "t_a" "a" {}
        provider "t" { token = t_a.key.id }
        resource "t_b" "b" {
          count      = length(t_a.a)
          depends_on = [t_a.a]
          tags = {
            VpcId = t_a.a.id
          }
          dynamic "rule" {
            for_each = t_a.a.rules
            content { port = rule.value.port + t_a.a.offset }
          }
          provisioner "local-exec" { command = t_a.a.name }
          lifecycle {
            replace_triggered_by = [t_a.a.arn]
            precondition {
              condition     = t_a.a.ready
              error_message = "Not ready."
            }
          }
        }
        resource "t_c" "c" { for_each = t_a.a.zones }
        resource "t_a" "key" { provider = t.other }
        provider "t" { alias = "other" }"""}))
    assert labels(tfreach, "dependency = 't_a.a'", "kind, argument, reference, line") == {
        ("count", "count", "t_a.a", 4),
        ("depends_on", "depends_on", "t_a.a", 5),
        ("reference", "tags.VpcId", "t_a.a.id", 7),
        ("reference", "rule.for_each", "t_a.a.rules", 10),
        ("reference", "rule.port", "t_a.a.offset", 11),
        ("provisioner", "provisioner.command", "t_a.a.name", 13),
        ("trigger", "lifecycle.replace_triggered_by", "t_a.a.arn", 15),
        ("condition", "lifecycle.precondition.condition", "t_a.a.ready", 17),
        ("for_each", "for_each", "t_a.a.zones", 22),
    }
    assert labels(tfreach, "kind = 'provider'", "dependent, dependency") >= {
        ("t_b.b", "provider.t"), ("t_a.key", "provider.t.other")}
    assert labels(tfreach, "dependent = 'provider.t'") == {("provider.t", "t_a.key", "reference", "token")}
    assert warnings(tfreach) == []


def test_traversals_that_are_no_references(tfreach, write):
    tfreach.ingest(write({"main.tf": """
        variable "v" { type = map(object({ a = optional(string) })) }
        variable "v-w" {}
        resource "t_a" "a" {
          name = "${path.module} ${terraform.workspace} ${var.v-w} ${provider::t::f(1)}"
          dynamic "outer" {
            for_each = []
            iterator = item
            content {
              dynamic "inner" {
                for_each = item.value.list
                labels   = [inner.key]
                content { x = inner.value.id }
              }
            }
          }
          provisioner "local-exec" {
            when       = destroy
            on_failure = continue
          }
          lifecycle { ignore_changes = [tags.Name, rule[0].port] }
        }"""}))
    assert labels(tfreach) == {("t_a.a", "var.v-w", "reference", "name")}
    assert warnings(tfreach) == []


def test_a_dynamic_block_does_not_bind_its_name_in_its_own_for_each(tfreach, write):
    tfreach.ingest(write({"main.tf": """resource "t_a" "value" {}
        resource "t_b" "b" {
          dynamic "t_a" {
            for_each = t_a.value.list
            content { x = t_a.value.id }
          }
        }"""}))
    assert labels(tfreach) == {("t_b.b", "t_a.value", "reference", "t_a.for_each")}


def test_lifecycle_merges_one_setting_at_a_time(tfreach, write):
    tfreach.ingest(write({
        "main.tf": """resource "t_a" "a" {}
            resource "t_a" "other" {}
            resource "t_b" "b" {
              lifecycle {
                create_before_destroy = true
                ignore_changes        = [tags]
                replace_triggered_by  = [t_a.a]
              }
            }""",
        "b_override.tf": """resource "t_b" "b" {
              lifecycle {
                prevent_destroy      = true
                ignore_changes       = all
                replace_triggered_by = [t_a.other]
              }
            }""",
    }))
    assert tfreach.sql("SELECT create_before_destroy, prevent_destroy FROM nodes WHERE address = 't_b.b'") == [
        {"create_before_destroy": 1, "prevent_destroy": 1}]
    rows = tfreach.sql("SELECT name, expression, file FROM arguments WHERE expression <> 'true' ORDER BY name")
    assert [tuple(row.values()) for row in rows] == [
        ("lifecycle.ignore_changes", "all", "b_override.tf"), ("lifecycle.replace_triggered_by", "[t_a.a]", "main.tf")]


def test_a_terraform_plan_shows_that_tofu_files_played_no_part(tfreach, applied):
    folder = applied({"main.tf": 'resource "terraform_data" "a" {}', "main.tofu": 'resource "t_b" "b" {}'}).export()
    (folder / "tfplan").unlink()
    tfreach.ingest(folder)
    assert resources(tfreach) == {"terraform_data.a": "main.tf"}
    assert warnings(tfreach) == []


def test_cycle_from_the_source_alone(tfreach, write, corpus):
    tfreach.ingest(write({"main.tf": (corpus / "language/cycle/main.tf").read_text()}))
    members = {row["address"] for row in tfreach.sql("SELECT address FROM nodes WHERE cycle IS NOT NULL")}
    assert members == {"terraform_data.web", "terraform_data.api", "terraform_data.db", "local.web_id"}


def test_red_edges_of_a_cyclic_graph_are_not_stored(tfreach, corpus):
    tfreach.ingest(corpus / "language/cycle")
    loop = ["terraform_data.web", "terraform_data.api", "terraform_data.db", "local.web_id"]
    rows = tfreach.sql("SELECT dependent, dependency FROM edges")
    inside = {(row["dependent"], row["dependency"]) for row in rows if set(row.values()) <= set(loop)}
    assert inside == set(zip(loop, loop[1:] + loop[:1]))
    [cycle] = tfreach.json("cycles")["cycles"]
    assert set(cycle["path"]) == set(loop)


def test_moved_blocks_are_stored_hop_by_hop(tfreach, corpus):
    tfreach.ingest(corpus / "moves/chain")
    chains = {}
    for row in tfreach.sql("SELECT * FROM moves ORDER BY chain, hop"):
        chains.setdefault(row["chain"], []).append(row)
        assert row["file"] and row["line"]
    dead, hops = sorted(chains.values(), key=len)
    assert [row["status"] for row in dead] == ["dead"]
    assert [row["hop"] for row in hops] == [1, 2, 3]
    assert [row["from_address"] for row in hops[1:]] == [row["to_address"] for row in hops[:-1]]
    [moved] = tfreach.sql("SELECT address, previous_address FROM instances WHERE previous_address IS NOT NULL")
    assert (hops[0]["from_address"], hops[-1]["to_address"]) == (moved["previous_address"], moved["address"])
    assert sorted(len(move["chain"]) for move in tfreach.json("moves")["moves"]) == [2, 4]


@pytest.mark.parametrize("name, text", [
    ("main.tf", f"""terraform {{
          backend "s3" {{
            bucket     = "acme-state"
            key        = "prod/a.tfstate"
            secret_key = "{SECRET}"
          }}
        }}
        resource "t_a" "a" {{}}
        import {{
          to = t_a.a
          id = "{SECRET}"
        }}
        removed {{
          from = module.old
          lifecycle {{ destroy = false }}
        }}"""),
    ("main.tf.json", {
        "terraform": {"backend": {"s3": {"bucket": "acme-state", "key": "prod/a.tfstate", "secret_key": SECRET}}},
        "resource": {"t_a": {"a": {}}},
        "import": [{"to": "t_a.a", "id": SECRET}],
        "removed": [{"from": "module.old", "lifecycle": {"destroy": False}}],
    }),
], ids=["native", "json"])
def test_backend_import_and_removed(tfreach, write, name, text):
    tfreach.ingest(write({name: text}))
    [workspace] = tfreach.sql("SELECT backend FROM workspaces")
    assert "acme-state" in workspace["backend"] and "prod/a.tfstate" in workspace["backend"]
    rows = tfreach.sql("SELECT kind, address, destroy, file FROM handovers ORDER BY kind")
    assert [tuple(row.values()) for row in rows] == [("import", "t_a.a", 0, name), ("removed", "module.old", 0, name)]
    assert SECRET.encode() not in stored_bytes(tfreach)


REMOTE = """module "m" {
  source  = "acme/m/aws"
  version = "1.2.0"
}"""
INSTALLED = {"Key": "m", "Source": "example.com/acme/m/aws", "Version": "1.2.0", "Dir": ".terraform/modules/m/sub"}


def test_remote_module_and_its_local_child_come_through_the_manifest(tfreach, write):
    tfreach.ingest(write({
        "main.tf": REMOTE,
        ".terraform/modules/m/sub/main.tf": 'module "n" { source = "../n" }',
        ".terraform/modules/m/n/main.tf": 'resource "t_a" "a" {}',
        **manifest(INSTALLED, {"Key": "m.n", "Source": "../n", "Dir": ".terraform/modules/m/n"}),
    }))
    assert resources(tfreach) == {"module.m.module.n.t_a.a": ".terraform/modules/m/n/main.tf"}
    assert warnings(tfreach) == []


def test_exported_local_modules_are_found_under_their_keys_and_keep_their_file_names(tfreach, write):
    write({"main.tf": 'resource "t_a" "bystander" {}'}, root="shared")
    tfreach.ingest(write({
        "main.tf": 'module "m" { source = "../shared" }',
        ".terraform/modules/m/main.tf": 'module "n" { source = "./n" }',
        ".terraform/modules/m.n/main.tf": 'resource "t_a" "a" {}',
        **manifest({"Key": "m", "Source": "../shared", "Dir": ".terraform/modules/m"},
                   {"Key": "m.n", "Source": "./n", "Dir": ".terraform/modules/m.n"}),
    }))
    assert resources(tfreach) == {"module.m.module.n.t_a.a": "../shared/n/main.tf"}


def test_a_computed_source_comes_through_the_manifest(tfreach, write):
    tfreach.ingest(write({
        "main.tf": 'variable "where" {}\nmodule "m" { source = var.where }',
        "child/main.tf": 'resource "t_a" "a" {}',
        **manifest({"Key": "m", "Source": "./child", "Dir": "child"}),
    }))
    assert resources(tfreach) == {"module.m.t_a.a": "child/main.tf"}


def test_a_local_source_that_changed_since_init_is_followed(tfreach, write):
    tfreach.ingest(write({
        "main.tf": 'module "m" { source = "./new" }',
        "new/main.tf": 'resource "t_a" "new" {}',
        ".terraform/modules/m/main.tf": 'resource "t_a" "old" {}',
        **manifest({"Key": "m", "Source": "example.com/acme/m/aws", "Dir": ".terraform/modules/m"}),
    }))
    assert list(resources(tfreach)) == ["module.m.t_a.new"]


@pytest.mark.parametrize("call, record", [
    (REMOTE, {**INSTALLED, "Key": "other"}),
    (REMOTE, {**INSTALLED, "Version": "1.1.0"}),
    (REMOTE, {**INSTALLED, "Dir": "gone"}),
    ('module "m" { source = "git::https://example.com/m?ref=v2" }',
     {**INSTALLED, "Source": "git::https://example.com/m?ref=v1"}),
    ('module "m" { source = "./gone" }', {**INSTALLED, "Key": "other"}),
], ids=["absent", "version", "deleted", "revision", "local"])
def test_a_module_that_is_not_installed_is_a_warning(tfreach, write, call, record):
    tfreach.ingest(write({
        "main.tf": call + '\nresource "t_b" "b" { id = module.m.id }',
        ".terraform/modules/m/sub/main.tf": 'resource "t_a" "a" {}',
        **manifest(record),
    }))
    [(code, message)] = warnings(tfreach)
    assert code == "module-not-installed" and message.startswith("main.tf:1: module.m is not installed")
    assert list(resources(tfreach)) == ["t_b.b"]
    assert labels(tfreach) == {("t_b.b", "module.m.output.id", "reference", "id")}


@pytest.fixture
def network(examples, tmp_path):
    """The network's source with its plan JSON, and no saved plan or graph."""
    return shutil.copytree(examples / "estate/network", tmp_path / "network",
                           ignore=shutil.ignore_patterns("tfplan", "graph.dot"))


def test_the_plan_stands_in_for_a_module_that_is_not_installed(tfreach, network):
    shutil.rmtree(network / "modules")
    tfreach.ingest(network)
    assert [code for code, _ in warnings(tfreach)] == ["module-not-installed"]
    inner = "dependent = 'module.private.aws_subnet.this' AND dependency = 'module.private.var.vpc_id'"
    assert labels(tfreach, inner, "origin") == {("plan",)}
    assert labels(tfreach, "dependent = 'module.private.var.vpc_id' AND kind = 'reference'", "dependency, origin") == {
        ("local.vpc_id", "source")}


@pytest.mark.parametrize("old, new, complaint", [
    ("VpcId = aws_vpc.main.id", "VpcId = aws_route.internet.id", "`tags` refers to aws_vpc.main.id only in the plan"),
    ('"flow-logs"', "aws_route.internet.id", "`name` refers to aws_route.internet.id only in the source"),
    ('"flow-logs"', '"other"', "`name` has another value in the plan"),
    ('"flow"', '"renamed"', "it is only in the plan"),
])
def test_disagreement_is_reported_and_the_plan_is_followed(tfreach, network, old, new, complaint):
    replace(network / "main.tf", old, new)
    tfreach.ingest(network)
    assert any(code == "source-mismatch" and "aws_cloudwatch_log_group.flow" in message and complaint in message
               for code, message in warnings(tfreach))
    where = "dependent = 'aws_cloudwatch_log_group.flow' AND kind = 'reference'"
    assert labels(tfreach, where, "dependency, origin") == {("aws_vpc.main", "plan")}


def test_matching_source_and_plan_give_no_warning(tfreach, examples, corpus, tmp_path):
    for name, tree in (("estate", examples / "estate"), ("language", corpus / "language"), ("moves", corpus / "moves")):
        shutil.copytree(tree, tmp_path / "all" / name, ignore=shutil.ignore_patterns("tfplan"))
    tfreach.ingest(tmp_path / "all")
    assert not {code for code, _ in warnings(tfreach)} & {"source-mismatch", "source-error", "unresolved-reference"}


def test_the_saved_plan_is_read_in_preference_to_the_directory(tfreach, examples, network):
    shutil.copy(examples / "estate/network/tfplan", network)
    (network / "main.tf").write_text("edited since {")
    tfreach.ingest(network)
    assert warnings(tfreach) == []
    assert resources(tfreach)["module.private.aws_subnet.this"] == "modules/tier/main.tf"


def test_syntax_error_shows_the_place_a_masked_excerpt_and_a_caret(tfreach, write):
    done = tfreach.ingest(write({"main.tf": f'resource "t_a" "a" {{\n  name = lower("{SECRET}" var.x)\n}}\n'}), code=1)
    head, excerpt, caret = done.stderr.splitlines()[:3]
    assert "main.tf:2:38: expected `,` or `)` after an argument" in head
    assert 'name = lower("' in excerpt and SECRET not in done.stderr + done.stdout
    assert caret.index("^") == excerpt.index("var.x")


@pytest.mark.parametrize("name, text", [
    ("main.tf", f'locals {{\n  password = {SECRET} x\n}}'),
    ("main.tf", f'locals {{\n  a = "{SECRET}\n}}'),
    ("main.tf", f'locals {{\n  a = <<X\n{SECRET} ${{ }}\nX\n}}'),
    ("main.tf", f'locals {{\n  a = ] # {SECRET}\n}}'),
    ("main.tf.json", f'{{"locals":\n {{"a": "{SECRET}" "b": 1}}}}'),
    ("main.tf.json", f'{{"locals":\n {{"a": "{SECRET} ${{ }}"}}}}'),
])
def test_no_excerpt_shows_a_value(tfreach, write, name, text):
    done = tfreach.ingest(write({name: text}), code=1)
    assert f"{name}:" in done.stderr and "^" in done.stderr and "hunter2" not in done.stderr


@pytest.mark.parametrize("file", ["main.tf", "modules/tier/main.tf"])
def test_other_inputs_load_despite_a_syntax_error_and_answers_repeat_it(tfreach, network, file):
    (network / file).write_text("resource {{")
    tfreach.ingest(network)
    answer = tfreach.json("dependents", "aws_vpc.main")
    assert "aws_subnet.public" in [node["address"] for node in answer["nodes"]]
    assert [(one["code"], f"{file}:1:" in one["message"]) for one in answer["warnings"]] == [("source-error", True)]


@pytest.mark.parametrize("files, complaint", [
    ({"a.tf": 'resource "t_a" "a" {}', "b.tf": 'resource "t_a" "a" {}'}, "b.tf:1: t_a.a is already declared at a.tf:1"),
    ({"override.tf": 'resource "t_a" "a" {}'}, "override.tf:1: there is no t_a.a to override"),
    ({"a.tf": 'resource "t_a" {}'}, "a.tf:1: a `resource` block takes a type and a name"),
    ({"a.tf": 'module "m" { source = "./" }'}, "a.tf:1: module.m calls a module that it is itself part of"),
    ({"a.tf": "moved { to = t_a.a }"}, "a.tf:1: this `moved` block needs an address in `from`"),
    ({"a.tf": "locals {}".encode("utf-16")}, "a.tf: the file is UTF-16"),
    ({"a.tf": REMOTE, ".terraform/modules/modules.json": json.dumps(INSTALLED)[:-9]}, "modules.json: byte"),
])
def test_source_that_terraform_refuses_is_an_error(tfreach, write, files, complaint):
    assert complaint in tfreach.ingest(write(files), code=1).stderr


def test_a_reference_to_nothing_is_a_warning(tfreach, write):
    tfreach.ingest(write({"main.tf": 'resource "t_a" "a" {\n  x = local.gone\n}'}))
    [(code, message)] = warnings(tfreach)
    assert code == "unresolved-reference" and message.startswith("main.tf:2: local.gone names nothing declared")
