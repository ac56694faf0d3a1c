"""Inputs past the limits of docs/limits.md, and files that do not keep still."""
import functools
import gzip
import json
import os
import re
import resource
import subprocess
import zipfile

import pytest
from made_up import plan, raw_state, state
from stored import addresses, error_of, rows

MIB = 1 << 20
PLAN = json.dumps(plan("a"))


@functools.cache
def is_sanitized(binary):
    return re.search(rb"__[at]san_init", binary.read_bytes()) is not None


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


def refusal(tfreach, *arguments, **options):
    # A sanitizer reserves terabytes of address space.
    return error_of(tfreach, *arguments, preexec_fn=None if is_sanitized(tfreach.binary) else cap_memory, **options)


def test_a_document_past_the_default_size(tfreach, write):
    tree = write({"big/plan.json": PLAN, "small/plan.json": PLAN})
    os.truncate(tree / "big/plan.json", 5 << 30)
    assert "big/plan.json: larger than the limit of 1 GiB for one document; --max-size" in refusal(tfreach, tree)
    assert addresses(tfreach) == {"small": ["t.a"]}


@pytest.mark.parametrize("compress", [
    gzip.compress, lambda data: subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout])
def test_a_small_file_that_unpacks_to_8_gib(tfreach, write, compress):
    tree = write({"plan.json.gz": compress(PLAN[:-1].encode()) + compress(b" " * 8 * MIB) * 1024})
    assert "plan.json.gz: larger than the limit of 1 GiB" in refusal(tfreach, tree)


def test_running_out_of_memory_fails_one_workspace(tfreach, write):
    if is_sanitized(tfreach.binary):
        pytest.skip("a sanitizer aborts where an allocation fails")
    tree = write({"big/plan.json": PLAN, "small/plan.json": PLAN})
    os.truncate(tree / "big/plan.json", 1 << 40)
    assert "big/plan.json: out of memory" in refusal(tfreach, "--max-size", "2000G", tree)
    assert addresses(tfreach) == {"small": ["t.a"]}


def test_max_size_holds_for_files_pipes_and_saved_plans(tfreach, write):
    padded = PLAN.ljust(MIB + 1)
    tree = write({"plain/plan.json": padded, "packed/plan.json.gz": gzip.compress(padded.encode())})
    with zipfile.ZipFile(tree / "tfplan", "w", zipfile.ZIP_DEFLATED) as saved:
        saved.writestr("tfplan", "")
        saved.writestr("tfconfig/m-/main.tf", " " * (MIB + 1))
    for path in tree / "plain", tree / "packed", tree / "tfplan", "-":
        assert "larger than the limit of 1 MiB" in refusal(tfreach, "--max-size", "1M", path, stdin=padded)
        tfreach.ingest("--max-size", "2M", path, stdin=padded)
    assert "--max-size takes" in tfreach.ingest("--max-size", "lots", tree, code=1).stderr


def nested_calls(depth):
    module = {}
    for _ in range(depth):
        module = {"module_calls": {"m": {"module": module}}}
    return plan(configuration={"root_module": module})


def nested_state(depth):
    raw = raw_state("a")
    raw["resources"][0]["module"] = ".".join(["module.m"] * depth)
    return raw


def call(source, name="m"):
    return f'module "{name}" {{ source = "{source}" }}\n'


DEEP = 200_000
NESTED = {
    "json": ({"plan.json": PLAN[:-1] + ',"variables":' + "[" * DEEP + "]" * DEEP + "}"}, "plan.json", "limit of 512"),
    "dot": ({"graph.dot": "digraph {" + "subgraph {" * DEEP + "}" * DEEP + "}"}, "graph.dot", "limit of 100"),
    "brackets": ({"main.tf": "locals { a = " + "[" * DEEP + "]" * DEEP + " }"}, "main.tf", "256"),
    "operators": ({"main.tf": "locals { a = " + "!" * DEEP + "true }"}, "main.tf", "256"),
    "templates": ({"main.tf": "locals { a = " + '"${' * DEEP + "1" + '}"' * DEEP + " }"}, "main.tf", "256"),
    "blocks": ({"main.tf": 'resource "t" "a" {\n' + "b {\n" * DEEP + "}\n" * DEEP + "}"}, "main.tf", "256"),
    "tf.json": ({"main.tf.json": '{"locals":{"a":' + "[" * DEEP + "]" * DEEP + "}}"}, "main.tf.json", "256"),
    "planned-modules": ({"plan.json": nested_calls(65)}, "plan.json", "limit of 64"),
    "state-modules": ({"terraform.tfstate": nested_state(65)}, "terraform.tfstate", "limit of 64"),
    "graph-modules": ({"graph.dot": 'digraph { "' + "module.m." * DEEP + 't.a" }'}, "graph.dot", "limit of 64"),
    "source-modules": ({"m/" * n + "main.tf": call("./m") for n in range(66)}, "main.tf", "limit of 64"),
    "calls-itself": ({"main.tf": call("./")}, "main.tf", "itself"),
    "call-each-other": ({"main.tf": call("./a"), "a/main.tf": call("../b"), "b/main.tf": call("../a")},
                        "b/main.tf", "itself"),
    "doubling-calls": ({"m/" * n + "main.tf": call("./m") + call("./m", "n") for n in range(30)},
                       "main.tf", "limit of 20000"),
}


@pytest.mark.parametrize("kind", NESTED)
def test_nesting_past_a_limit(tfreach, write, kind):
    files, name, limit = NESTED[kind]
    error = refusal(tfreach, write(files))
    assert name in error and limit in error


def test_a_part_that_is_not_read_may_nest_without_limit(tfreach, write):
    tfreach.ingest(write({"plan.json": PLAN[:-1] + ',"x":' + "[" * DEEP + "]" * DEEP + "}"}))
    assert addresses(tfreach) == {"tree": ["t.a"]}


def test_nesting_at_the_limits_loads(tfreach, write):
    deep = json.dumps(state("a")).replace('"id":', '"x":' + '{"a":' * 500 + "1" + "}" * 500 + ',"id":')
    tfreach.ingest("--values", write({"a/state.json": deep, "b/plan.json": nested_calls(64),
                                      "c/terraform.tfstate": nested_state(64)}))
    assert rows(tfreach, "SELECT count(*) FROM nodes WHERE workspace = 'b' AND kind = 'module'") == [(64,)]


@pytest.mark.parametrize("piece", ['{"a":1},', '{"a":\n', 'x {"\n', "{", "\n\n x{}"])
def test_a_text_of_many_false_starts_is_not_searched_for_each(tfreach, write, piece):
    assert "plan.json: line " in refusal(tfreach, write({"plan.json": piece * 300_000}))


def test_loops_of_symbolic_links_end(tfreach, write):
    tree = write({"a/plan.json": PLAN, "b/plan.json": PLAN})
    links = {"a/self": ".", "a/up": "../..", "a/to-b": "../b", "b/to-a": "../a", "x": "y", "y": "x"}
    for link, target in links.items():
        (tree / link).symlink_to(target)
    tfreach.ingest(tree)
    assert set(addresses(tfreach)) == {"a", "b"}
    source = write({"main.tf": call("./m")}, "source")
    (source / "m").symlink_to(".")
    assert "itself" in refusal(tfreach, source)


def test_a_dangling_link_is_an_error_and_a_pipe_in_a_tree_is_not_opened(tfreach, write):
    tree = write({"a/plan.json": PLAN, "b/notes.txt": ""})
    os.mkfifo(tree / "a/events")
    (tree / "b/plan.json").symlink_to("gone.json")
    assert "b/plan.json: cannot be read: No such file" in refusal(tfreach, tree)


@pytest.mark.parametrize("disturb, message", [
    (lambda path: path.unlink(), "cannot be read: No such file"),
    (lambda path: os.truncate(path, 99), "cut off"),
    (lambda path: path.write_text(json.dumps(state("b"))), "changed while it was being read"),
])
def test_a_file_that_changes_after_it_was_found(tfreach, write, tmp_path, disturb, message):
    tree = write({"a/plan.json": PLAN})
    tfreach.ingest(tree)
    # With one job the tree is searched first, and nothing is read until this pipe has ended.
    os.mkfifo(tmp_path / "pipe")
    command = [tfreach.binary, "--db", tfreach.db, "ingest", "-j1", tree, tmp_path / "pipe"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        with open(tmp_path / "pipe", "w") as pipe:
            disturb(tree / "a/plan.json")
            pipe.write(PLAN)
        assert message in process.stderr.read()
    assert process.returncode == 1
    assert addresses(tfreach) == {"a": ["t.a"], "stdin": ["t.a"]}


def test_a_file_that_grows_while_it_is_read(tfreach):
    # The kernel gives this file a size of 0 and then has more to read, as a file that is being appended to does.
    assert "changed while it was being read" in refusal(tfreach, "/proc/self/status")


def test_a_list_as_the_pattern_of_formatlist(tfreach, write):
    source = 'resource "t" "a" { x = [formatlist([], "a"), formatlist(["%s"], [1, 2])] }'
    tfreach.ingest(write({"main.tf": source, "terraform.tfstate": raw_state("a")}))
    assert addresses(tfreach) == {"tree": ["t.a"]}
