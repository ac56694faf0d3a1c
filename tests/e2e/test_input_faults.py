"""Exports as shells, CI systems and old releases leave them."""
import gzip
import io
import json
import re
import subprocess
import tarfile
import zipfile

import pytest
from made_up import change, graph, plan, raw_state, state
from stored import addresses, error_of, reachability, rows

VIEWS = ["nodes", "arguments", "edge_labels", "instances", "attributes", "changes", "flows", "warnings"]
SAMPLES = ["language/triggers/plan.json", "estate-other-forms/storage/state.json",
           "estate-other-forms/storage/terraform.tfstate", "language/triggers/graph.dot",
           "estate-other-forms/storage/graph-resources.dot"]
PLAN_TEXT = """Terraform will perform the following actions:

  # t.a will be created
  + resource "t" "a" {
      + script = <<-EOT
            if true; then { echo "unclosed
        EOT
    }

Plan: 1 to add, 0 to change, 0 to destroy.
"""


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def redumped(text, **options):
    return json.dumps(json.loads(text), **options) if text.startswith("{") else text


def reversed_keys(text):
    if not text.startswith("{"):
        return text
    return json.dumps(json.loads(text, object_pairs_hook=lambda pairs: dict(reversed(pairs))))


def prefixed(text, prefix):
    return "".join(prefix.format(number) + line + "\n" for number, line in enumerate(text.splitlines()))


def wrapped(text):
    """As GitHub's setup-terraform prints it."""
    escaped = text.replace("\n", "%0A")
    return (f"[command]/runner/terraform-bin show -json tfplan\n{text}\n::debug::Terraform exited with code 0.\n"
            f"::debug::stdout: {escaped}\n::debug::stderr: \n::set-output name=stdout::{escaped}\n")


SILENT = {
    "utf-8-bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: ("\ufeff" + redumped(text, indent=2).replace("\n", "\r\n")).encode("utf-16-le"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "jq-sorted": lambda text: redumped(text, indent=2, sort_keys=True),
    "reversed-keys": reversed_keys,
    "gzip": lambda text: gzip.compress(text.encode()),
    "gzip-in-two-members": lambda text: gzip.compress(text[:99].encode()) + gzip.compress(text[99:].encode()),
    "zstd": lambda text: zstd(text.encode()),
    "zstd-of-utf-16": lambda text: zstd(text.encode("utf-16")),
}
NOTICED = {
    "wrapper": wrapped,
    "lock": lambda text: f"Acquiring state lock. This may take a few moments...\n{text}\nReleasing state lock...\n",
    "log": lambda text: f'{{"@level":"info","@message":"start"}}\n[INFO] got {{a: 1\n{text}\n"show" is done }}\n',
    "long-log": lambda text: PLAN_TEXT * 2000 + text,
    "colour": lambda text: f"\x1b[0m\x1b[1mInitializing...\x1b[0m\n\x1b[1;39m{text}\x1b[0m\n",
    "terragrunt": lambda text: prefixed(text, "09:15:02.{} STDOUT [unit] terraform: "),
    "prefix-on-many-lines": lambda text: prefixed(redumped(text, indent=1), "2026-01-01T00:00:{}Z "),
}


def content(tfreach, workspace):
    found = {view: rows(tfreach, f"SELECT * FROM {view} WHERE workspace = ?", workspace) for view in VIEWS}
    return {view: sorted(repr([cell for cell in row if cell != workspace]) for row in found[view]) for view in VIEWS}


@pytest.mark.parametrize("sample", SAMPLES)
def test_every_wrapping_gives_the_rows_of_the_clean_file(tfreach, write, corpus, sample):
    text, name = (corpus / sample).read_text(), sample.split("/")[-1]
    forms = {"clean": str, **SILENT, **NOTICED}
    answer = tfreach.json("ingest", write({f"{form}/{name}": wrap(text) for form, wrap in forms.items()}))
    assert {one["workspace"] for one in answer["workspaces"] if one["notices"]} == set(NOTICED)
    clean = content(tfreach, "clean")
    assert clean["edge_labels"]
    for form in forms:
        assert content(tfreach, form) == clean, form


def test_the_notice_counts_the_skipped_lines(tfreach, write):
    done = tfreach.ingest(write({"plan.json": wrapped(json.dumps(plan("a")))}))
    assert "plan.json: skipped 5 lines around the document (1 before, 4 after)" in done.stderr


@pytest.mark.parametrize("form", ["A\nB\n", "AB", "[A, B]", "[one] tofu: A\n[two] tofu: B\n", "A\nnext unit\nB"])
def test_several_plans_in_one_file_are_refused(tfreach, write, form):
    text = form.replace("A", json.dumps(plan("a"))).replace("B", json.dumps(plan("b")))
    error = error_of(tfreach, write({"plan.json": text}))
    assert "several plans" in error and "terraform show -json" in error
    assert addresses(tfreach) == {}


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("sample", SAMPLES[:4])
def test_a_document_cut_off_at_either_end_is_an_error_with_a_position(tfreach, write, corpus, sample, indent):
    text, name = redumped((corpus / sample).read_text(), indent=indent).strip(), sample.split("/")[-1]
    braces = [match.start() for match in re.finditer(r'\{\s*"format_version', text)]
    cuts = {*range(1, len(text), len(text) // 40), *braces, len(text) - 1} - {0}
    files = {f"end-{at}/{name}": text[:at] for at in cuts | {0}} | {f"start-{at}/{name}": text[at:] for at in cuts}
    answer = tfreach.json("ingest", write(files), code=1)["workspaces"]
    assert len(answer) == len(files)
    for one in answer:
        assert re.search(rf"{name}: line \d+, column \d+: ", one.get("error", "")), one


@pytest.mark.parametrize("damaged", [b"", b'{"format_version":"1.2","planned', gzip.compress(b"{}" * 999, mtime=0)[:-9],
                                     b"\xff\xfe{", json.dumps(plan("a")).replace("true", "tru").encode(),
                                     json.dumps(plan("a")).encode().replace(b"id-of", b"\xe9")])
def test_a_bad_workspace_keeps_its_snapshot_and_the_others_are_committed(tfreach, write, damaged):
    tfreach.ingest(write({"bad/plan.json": plan("a"), "good/plan.json": plan("a")}))
    error = error_of(tfreach, write({"bad/plan.json": damaged, "good/plan.json": plan("b")}))
    assert re.search(r"bad/plan.json: .*(column|byte) \d+", error)
    assert addresses(tfreach) == {"bad": ["t.a"], "good": ["t.b"]}


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at:][1:]


PADDED = json.dumps(plan("a")).encode() + b" " * 300_000
STORED = gzip.compress(PADDED, compresslevel=0)


@pytest.mark.parametrize("damaged", [
    lambda: STORED.replace(b"id-of-a", b"id-of-b"), lambda: flipped(STORED, -8), lambda: flipped(STORED, -4),
    lambda: STORED[:-4], lambda: flipped(STORED, -8) + gzip.compress(b" "),
    lambda: STORED + flipped(gzip.compress(b" "), -8), lambda: flipped(zstd(PADDED), -1), lambda: zstd(PADDED)[:-4],
], ids=["content", "crc", "length", "cut off", "first member", "last member", "zstd", "zstd cut off"])
def test_a_bad_checksum_is_refused(tfreach, write, damaged):
    assert "damaged" in error_of(tfreach, write({"plan.json.gz": damaged()}))
    assert "damaged" in error_of(tfreach, "-", stdin=damaged())
    assert addresses(tfreach) == {}


@pytest.mark.parametrize("entry", ["tfplan", "tfstate", "tfconfig/m-/main.tf"])
def test_a_bad_checksum_in_a_saved_plan_is_refused(tfreach, write, examples, entry):
    saved = examples / "estate/network/tfplan"
    with zipfile.ZipFile(saved) as archive:
        checksum = archive.getinfo(entry).CRC.to_bytes(4, "little")
    damaged = saved.read_bytes().replace(checksum, flipped(checksum, 0))
    assert "the saved plan is damaged" in error_of(tfreach, write({"tfplan": damaged}))


def test_a_cut_off_plan_is_an_error_under_any_name(tfreach, write, corpus):
    text = (corpus / SAMPLES[0]).read_text()
    answer = tfreach.json("ingest", write({"a.json": text, "b.json": text[:30], "c.json": text[30:]}), code=1)
    assert [one["status"] for one in answer["workspaces"]] == ["added", "failed", "failed"]


def tar_of(text):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        entry = tarfile.TarInfo("plan.json")
        entry.size = len(text)
        archive.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


ENCRYPTED = {"meta": {}, "encrypted_data": "c2VjcmV0", "encryption_version": "v0"}
REMOTE = {"remote_plan_format": 1, "run_id": "run-1", "hostname": "example.com"}
OTHER_KINDS = {
    "event stream": ('{"@level":"info","@message":"Terraform 1.9.0","type":"version"}\n' * 3, "terraform show -json"),
    "validate -json": ({"format_version": "1.0", "valid": True, "error_count": 0}, "terraform show -json"),
    "provider schema": ({"format_version": "1.0", "provider_schemas": {}}, "terraform show -json"),
    "encrypted": ({"serial": 1, "lineage": "x", **ENCRYPTED}, "tofu show -json"),
    "human-readable": (PLAN_TEXT, "terraform show -json"),
    "configuration alone": ({"provider_config": {}, "root_module": {}}, "tofu show -json"),
    "HCP Terraform": (REMOTE, "terraform show -json"),
    "Mermaid": ("flowchart LR\n  a --> b\n", "terraform graph"),
    "not Terraform's": ("digraph calls { main -> parse }", "terraform graph"),
    "archive": (tar_of(json.dumps(plan("a"))), "unpack"),
}


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_another_kind_of_file_is_named_with_the_command_to_run(tfreach, write, kind):
    text, command = OTHER_KINDS[kind]
    path = write({"export": text}) / "export"
    for error in error_of(tfreach, path), error_of(tfreach, "-", stdin=path.read_bytes()):
        assert kind in error and command in error


def test_what_only_terraform_can_open_is_passed_over_beside_its_json(tfreach, write):
    tree = write({"tofu/plan.json": plan("a"), "tofu/plan.out": ENCRYPTED, "tofu/terraform.tfstate": ENCRYPTED,
                  "hcp/plan.json": plan("b"), "hcp/tfplan": REMOTE, "alone/terraform.tfstate": ENCRYPTED})
    assert "alone/terraform.tfstate: this is an encrypted" in error_of(tfreach, tree)
    assert addresses(tfreach) == {"tofu": ["t.a"], "hcp": ["t.b"]}


@pytest.mark.parametrize("empty", [{"format_version": "1.0"}, raw_state(serial=0, lineage="")])
def test_an_empty_state_warns_and_erases_only_by_force(tfreach, write, empty):
    assert "the state is empty" in tfreach.ingest(write({"plan.json": empty})).stderr
    tfreach.ingest(write({"plan.json": plan("a")}))
    assert "--force" in error_of(tfreach, write({"plan.json": empty}))
    assert addresses(tfreach) == {"tree": ["t.a"]}
    tfreach.ingest("--force", write({}))
    assert addresses(tfreach) == {"tree": []}


def test_each_key_stays_whole(tfreach, write):
    keys = [0, "0", "a.b", 'say "hi"', "x[0]", "]", "a -> b", "", " (destroy)", "back\\slash"]
    raw = raw_state("a")
    raw["resources"][0]["instances"] = [{"index_key": key, "attributes": {}} for key in keys]
    tfreach.ingest(write({"plan/plan.json": plan(*(change("a", index=key) for key in keys)),
                          "raw/terraform.tfstate": raw}))
    expected = sorted(f"t.a[{json.dumps(key)}]" for key in keys)
    assert addresses(tfreach) == {"plan": expected, "raw": expected}


def test_the_addresses_of_a_0_12_state_are_rebuilt(tfreach, write):
    def resources():
        return [{**state("a")["values"]["root_module"]["resources"][0], "index": key} for key in (0, 1)]

    inner = {"resources": resources(), "address": "module.m.module.n"}
    root = {"resources": resources(), "child_modules": [{"child_modules": [inner], "address": "module.m"}]}
    tfreach.ingest(write({"state.json": {"format_version": "0.1", "terraform_version": "0.12.31",
                                         "values": {"root_module": root}}}))
    assert addresses(tfreach)["tree"] == ["module.m.module.n.t.a[0]", "module.m.module.n.t.a[1]", "t.a[0]", "t.a[1]"]


def test_a_version_3_state_depends_on_all_of_a_module_that_it_names(tfreach, write):
    def resource(*depends_on):
        return {"depends_on": depends_on, "primary": {"id": "x", "attributes": {"tags.%": "1", "tags.a.b": "c"}}}

    modules = [{"path": ["root"], "resources": {"t.a.0": resource("module.m"), "t.b": resource("t.a.*")}},
               {"path": ["root", "m"], "resources": {"data.t.c": resource()}},
               {"path": ["root", "other"], "resources": {"t.d": resource()}}]
    old = {"version": 3, "terraform_version": "0.11.14", "serial": 1, "modules": modules}
    assert "may be incomplete" in tfreach.ingest(write({"terraform.tfstate": old})).stderr
    assert addresses(tfreach)["tree"] == ["module.m.data.t.c", "module.other.t.d", "t.a[0]", "t.b"]
    assert reachability(tfreach, "tree") == {("t.a", "module.m.data.t.c"), ("t.b", "t.a"), ("t.b", "module.m.data.t.c")}
    assert rows(tfreach, "SELECT path, value FROM attributes WHERE address = 't.b' AND role = 'tag'") == [
        ('tags["a.b"]', "c")]


def test_a_deposed_object_has_a_row_of_its_own(tfreach, write):
    raw = raw_state("a", "b")
    raw["resources"][0]["instances"].append({"deposed": "00000001", "attributes": {"id": "old-a"}})
    raw["resources"][1]["instances"][0]["deposed"] = "00000002"
    deposed = [change("a", ["delete"], {"id": "old-a"}, deposed="00000001"),
               change("b", ["delete"], deposed="00000002")]
    tfreach.ingest(write({"plan/plan.json": plan("a", *deposed), "raw/terraform.tfstate": raw}))
    objects = [("t.a", None, "id-of-a"), ("t.a", "00000001", "old-a"), ("t.b", "00000002", "id-of-b")]
    query = "SELECT address, deposed, cloud_id, action FROM instances WHERE workspace = ? ORDER BY 1, 2"
    assert rows(tfreach, query, "raw") == [(*one, None) for one in objects]
    assert rows(tfreach, query, "plan") == [(*one, "delete" if one[1] else "no-op") for one in objects]


def test_every_action_is_kept(tfreach, write):
    words = {"forget": "forget", "delete,create": "replace", "create,delete": "replace", "forget,create": "replace",
             "open": "open", "teleport": "teleport"}
    changes = [change(f"r{number}", actions.split(","), action_reason="because_new", novel={"a": [1]})
               for number, actions in enumerate(words)]
    tfreach.ingest(write({"plan.json": plan(*changes, novel=[{}])}))
    assert dict(rows(tfreach, "SELECT actions, action FROM instances WHERE action_reason = 'because_new'")) == words


def test_what_is_left_of_a_trimmed_plan_is_loaded(tfreach, write, corpus):
    whole = json.loads((corpus / SAMPLES[0]).read_text())
    files = {f"{key}/plan.json": {k: v for k, v in whole.items() if k != key} for key in whole}
    files |= {f"only-{key}/plan.json": {key: whole[key]} for key in ("resource_changes", "planned_values")}
    tfreach.ingest(write(files))
    found = addresses(tfreach)
    assert len(found) == len(files)
    for name, listed in found.items():
        assert set(listed) >= {one["address"] for one in whole["resource_changes"]}, name


@pytest.mark.parametrize("partial", [
    {"errored": True}, {"errored": True, "prior_state": state("a", "b")},
    {"complete": False, "prior_state": state("a", "b")}, {"complete": None, "prior_state": state("a", "b")}])
def test_a_partial_plan_is_marked_and_removes_nothing(tfreach, write, partial):
    tfreach.ingest(write({"plan.json": plan("a", "b")}))
    assert "partial" in tfreach.ingest(write({"plan.json": plan("a", **partial)})).stderr
    assert rows(tfreach, "SELECT errored, complete FROM workspaces") == [("errored" in partial, 0)]
    assert rows(tfreach, "SELECT address, action FROM instances ORDER BY 1") == [("t.a", "no-op"), ("t.b", None)]


def test_a_whole_plan_of_terraform_1_0_is_not_taken_for_partial(tfreach, write):
    """It shows no `for_each = toset([...])`, and its drift has neither address nor key."""
    changes = [change("a", before={"id": key}, index=key) for key in "xy"] + [change("a", ["create"], index="z")]
    drift = [change("a", ["update"], {"id": "y"}, address=None), change("a", ["delete"], {"id": "z"}, address=None)]
    old = plan(*changes, resource_drift=drift, terraform_version="1.0.0", complete=None)
    assert tfreach.ingest(write({"plan.json": old})).stderr == ""
    assert rows(tfreach, "SELECT address, drift FROM instances ORDER BY 1") == [
        ('t.a["x"]', None), ('t.a["y"]', "update"), ('t.a["z"]', "delete")]


def test_numbers_keep_their_digits_and_the_last_duplicate_wins(tfreach, write):
    values = {"big": "18446744073709551616123", "third": "0." + "3" * 150, "huge": "1e400"}
    members = "".join(f'"{name}": {digits}, ' for name, digits in values.items())
    text = json.dumps(state("a")).replace('"id":', members + '"id": "first", "\\u0069d":')
    tfreach.ingest("--values", write({"state.json": json.dumps(state("b"))[:-1] + "," + text[1:]}))
    assert addresses(tfreach) == {"tree": ["t.a"]}
    assert dict(rows(tfreach, "SELECT path, value FROM attributes")) == {**values, "id": "id-of-a"}


HIDDEN_LINKS = """
resource "terraform_data" "a" {}
locals { id = terraform_data.a.id }
resource "terraform_data" "by_local" { input = local.id }
resource "terraform_data" "by_trigger" {
  lifecycle { replace_triggered_by = [terraform_data.a] }
}
module "m" {
  source   = "./m"
  for_each = toset(["x", "y"])
}
variable "key" { default = "x" }
resource "terraform_data" "by_key" { input = module.m[var.key].out }
"""
INNER = """
resource "terraform_data" "first" {}
resource "terraform_data" "second" { triggers_replace = terraform_data.first.id }
output "out" { value = terraform_data.second.id }
"""


def test_links_that_the_json_omits_are_found_from_any_other_input(tfreach, write, applied):
    workspace = applied({"main.tf": HIDDEN_LINKS, "m/main.tf": INNER})
    folder = workspace.export()
    planned = json.loads((folder / "plan.json").read_text())
    bare = {key: value for key, value in planned.items() if key != "prior_state"}
    others = {"graph.dot": (folder / "graph.dot").read_text(), "tfplan": (folder / "tfplan").read_bytes(),
              "terraform.tfstate": (folder / "terraform.tfstate").read_text(),
              "resources.dot": workspace.terraform("graph").stdout}
    files = {"bare/plan.json": bare, "whole/plan.json": planned}
    for name, text in others.items():
        files |= {f"{name}/plan.json": bare, f"{name}/{name}": text}
    tfreach.ingest(write(files))
    for name in [*others, "whole"]:
        dependents = {a for a, b in reachability(tfreach, name) if b == "terraform_data.a"}
        assert dependents == {"terraform_data.by_local", "terraform_data.by_trigger"}, name
        assert ("terraform_data.by_key", "module.m.terraform_data.first") in reachability(tfreach, name), name
        pairs = rows(tfreach, "SELECT DISTINCT consumer, producer FROM flows WHERE workspace = ? "
                              "AND consumer LIKE '%.second' AND producer LIKE '%.first' ORDER BY 1", name)
        assert pairs == [(f'module.m["{k}"].terraform_data.second', f'module.m["{k}"].terraform_data.first')
                         for k in "xy"], name
    approximate = "SELECT DISTINCT approximate FROM edge_labels WHERE workspace = ? AND reference LIKE 'module.m%'"
    assert rows(tfreach, approximate, "bare") == [(1,)]
    assert rows(tfreach, approximate, "tfplan") == [(0,)]
    done = tfreach.run("dependents", "bare:terraform_data.a")
    assert "incomplete" in done.stdout + done.stderr


def operations(*edges):
    lines = "".join(f'\t\t"[root] {a}" -> "[root] {b}"\n' for a, b in edges)
    return f'digraph {{\n\tcompound = "true"\n\tnewrank = "true"\n\tsubgraph "root" {{\n{lines}\t}}\n}}\n'


def test_every_dialect_of_dot_gives_the_same_reachability(tfreach, write):
    def dialect(suffix, provider, key=""):
        a, b, c = (f"{name}{suffix}" for name in ("t.a", "module.m.t.b", f"t.c{key}"))
        module = [("module.m (close)", b), (b, "module.m (expand)")] if suffix else []
        return operations((b, f"module.m.var.x{suffix}"), (f"module.m.var.x{suffix}", a), (a, provider),
                          (c, f"module.m.output.o{suffix}"), (f"module.m.output.o{suffix}", b), *module,
                          (f"{provider} (close)", c), ("root", f"{provider} (close)"),
                          ("meta.count-boundary (count boundary fixup)", c))

    graphs = {"0.11": dialect("", "provider.t"), "0.12": dialect("", "provider.t", '["a -> b"]'),
              "0.13-beta": dialect(" (expand)", 'provider["registry.terraform.io/h/t"]'),
              "opentofu": dialect(" (expand)", r'provider[\"registry.opentofu.org/h/t\"]'),
              "1.7": graph("a", "c")[:-2] + '  "module.m.t.b" -> "t.a";\n  "t.c" -> "module.m.t.b";\n}\n'}
    tfreach.ingest(write({f"{name}/graph.dot": text for name, text in graphs.items()}))
    for name in graphs:
        assert reachability(tfreach, name) == {("module.m.t.b", "t.a"), ("t.c", "module.m.t.b"), ("t.c", "t.a")}, name
    assert rows(tfreach, "SELECT address FROM nodes WHERE cycle") == []
