"""dependents, dependencies, path, cycles, waves and graph."""
import random
import re
import shutil
import sqlite3
import subprocess
from collections import defaultdict, deque
from xml.etree import ElementTree

import pytest
from graph_inputs import T, plan, planned_resource, raw_state, resources, search
from source_text import s3_backend

DIAMOND = "locals {\n  top = terraform_data.top.id\n}\n" + resources(
    top="", left="input = local.top", right="depends_on = [terraform_data.top]",
    bottom="count = 3\n  input = [terraform_data.left.id, terraform_data.right.id]", apart="")


@pytest.fixture
def diamond(tfreach, write):
    tfreach.ingest(write({"main.tf": DIAMOND}))
    return tfreach


def short(name):
    return name.removeprefix(T)


def walked(tfreach, *args):
    return [(short(node["address"]), node["depth"], short(node["via"])) for node in tfreach.json(*args)["nodes"]]


def test_depth_counts_listed_nodes(diamond):
    assert walked(diamond, "dependents", T + "top") == [("left", 1, "top"), ("right", 1, "top"), ("bottom", 2, "right")]
    assert walked(diamond, "dependents", T + "top", "--depth", 1) == [("left", 1, "top"), ("right", 1, "top")]
    assert walked(diamond, "dependents", T + "top", "--all") == [
        ("local.top", 1, "top"), ("right", 1, "top"), ("bottom", 2, "right"), ("left", 2, "local.top")]
    assert walked(diamond, "dependencies", T + "left") == [("top", 1, "left")]


def test_the_tree_labels_each_hop(diamond):
    assert [" ".join(line.split()) for line in diamond.run("dependents", T + "top").stdout.splitlines()] == [
        "tree:terraform_data.top",
        "1 ├ terraform_data.left input ← local.top",
        "1 └ terraform_data.right depends_on terraform_data.top",
        "2 └ terraform_data.bottom input ← terraform_data.right.id",
        "",
        "3 dependents in 1 workspace, to depth 2."]


def least_depths(edges, start, listed):
    depths, queue = {start: 0}, deque([start])
    while queue:
        node = queue.popleft()
        for other in edges[node]:
            if depths[node] + listed(other) < depths.get(other, len(edges) + 1):
                depths[other] = depths[node] + listed(other)
                queue.append(other)
    return {node: depth for node, depth in depths.items() if listed(node) and node != start}


@pytest.mark.parametrize("seed", range(6))
def test_walks_match_a_plain_search(tfreach, write, seed):
    """The query relies on the order of SQLite's recursion queue, which is not promised."""
    chance = random.Random(seed)
    names = [f"{chance.choice([T, 'local.'])}n{index}" for index in range(40)]
    needs = {name: chance.sample(names if seed % 2 else names[:at], min(at, chance.randint(1, 3)))
             for at, name in enumerate(names)}
    tfreach.ingest(write({"main.tf": "".join(
        resources(**{short(name): f"input = [{', '.join(others)}]"}) if name.startswith(T)
        else f"locals {{\n  {name.removeprefix('local.')} = [{', '.join(others)}]\n}}\n"
        for name, others in needs.items())}))
    needed_by = {name: [other for other in names if name in needs[other]] for name in names}
    for command, edges, start in [("dependencies", needs, names[-1]), ("dependents", needed_by, names[1]),
                                  ("dependencies", needs, names[-9]), ("dependents", needed_by, names[0])]:
        for flags, listed in [([], lambda name: name.startswith(T)), (["--all"], lambda name: True)]:
            nodes = [node for node in tfreach.json(command, start, *flags)["nodes"] if node["kind"] != "provider"]
            expected = least_depths(edges, start, listed)
            assert {node["address"]: node["depth"] for node in nodes} == expected
            for node in nodes:
                assert expected.get(node["via"], 0) == node["depth"] - 1
                assert least_depths(edges, node["via"], listed)[node["address"]] == 1


@pytest.mark.parametrize("command", ["dependents", "dependencies"])
def test_a_walk_uses_indexes_and_runs_in_stock_sqlite(estate, command):
    subject = "storage:aws_db_subnet_group.orders"
    script = estate.run(command, subject, "--show-sql").stdout
    with sqlite3.connect(f"file:{estate.db}?mode=ro", uri=True) as store:
        steps = [row[3] for row in store.execute("EXPLAIN QUERY PLAN " + script)]
        assert [row[1] for row in store.execute(script)] == [
            node["address"] for node in estate.json(command, subject)["nodes"]]
    assert [step for step in steps if step.startswith("SCAN") and "_history" in step] == []
    assert any(step.startswith("SEARCH tree USING AUTOMATIC") for step in steps)


def test_a_deep_chain(tfreach, write):
    tfreach.ingest(write({"terraform.tfstate": raw_state({f"n{at}": [f"n{at - 1}"] for at in range(5000)})}))
    assert walked(tfreach, "dependents", T + "n0")[-1] == ("n4999", 4999, "n4998")
    assert len(tfreach.json("path", T + "n0", T + "n4999")["path"]) == 5000
    assert len(tfreach.json("waves")["critical_path"]) == 5000


def test_walks_cross_workspaces(estate):
    dependents = estate.json("dependents", "network:module.private.aws_subnet.this")["nodes"]
    assert {node["workspace"] for node in dependents} == {"app", "network", "storage"}
    path = estate.json("path", "network:module.private.aws_subnet.this", "storage:aws_db_subnet_group.orders")["path"]
    assert [(stop["address"], [label["kind"] for label in stop["labels"]][:1]) for stop in path] == [
        ("aws_db_subnet_group.orders", ["reference"]), ("local.network", ["reference"]),
        ("data.terraform_remote_state.network", ["remote_state"]),
        ("output.private_subnet_ids", ["reference"]), ("module.private.output.subnet_ids", ["reference"]),
        ("module.private.aws_subnet.this", [])]


def test_a_look_up_is_an_edge(estate):
    edges = estate.json("graph")["edges"]
    lookups = [edge for edge in edges if any(label["kind"] == "lookup" for label in edge["labels"])]
    assert {(edge["workspace"], edge["dependency_workspace"]) for edge in lookups} == {("app", "storage")}


@pytest.mark.parametrize("view", ["edges", "resource_edges"])
def test_the_views_reach_what_the_walk_does(estate, view):
    rows = estate.sql(f"SELECT workspace, dependent, dependency_workspace, dependency FROM {view}")
    pairs = [tuple(row.values()) for row in rows]
    assert len(pairs) == len(set(pairs))
    edges = defaultdict(list)
    for pair in pairs:
        edges[pair[2:]].append(pair[:2])
    for start in [("storage", "aws_kms_key.data"), ("network", "aws_vpc.main")]:
        nodes = estate.json("dependents", ":".join(start), *(["--all"] if view == "edges" else []))["nodes"]
        assert {(node["workspace"], node["address"]) for node in nodes} == search(edges, start)
        assert "app" in {node["workspace"] for node in nodes}


def test_a_pasted_id_is_no_edge_and_is_pointed_out(estate):
    answer = estate.json("dependents", "network:aws_security_group.bastion")
    [limit] = answer["coverage"]["limits"]
    assert answer["nodes"] == [] and "pasted into app:aws_vpc_security_group_ingress_rule.ssh" in limit


@pytest.mark.parametrize("kept", ["*", "*.tf"], ids=["plan", "source"])
def test_a_reader_that_leads_nowhere_is_not_the_end_of_the_story(tfreach, examples, write, kept):
    files = {file.name: file.read_bytes() for file in (examples / "estate" / "storage").glob(kept) if file.is_file()}
    tfreach.ingest(write(files, "storage"), write({"main.tf": DIAMOND}))
    subject = "storage:aws_db_subnet_group.orders"

    def mentions_reader(*question):
        limits = tfreach.json(*question)["coverage"]["limits"]
        return any("storage:data.terraform_remote_state.network" in limit for limit in limits)
    for question in [("dependencies", subject), ("path", subject, T + "top"), ("waves",), ("cycles",), ("graph",)]:
        assert mentions_reader(*question), question
    assert tfreach.json("path", subject, T + "top")["certain"] is False
    assert not mentions_reader("dependencies", "storage:aws_kms_key.data")


def test_path_runs_from_the_dependent_whichever_comes_first(diamond):
    for ends in [("top", "left"), ("left", "top")]:
        answer = diamond.json("path", *(T + end for end in ends))
        assert answer["related"] and [short(stop["address"]) for stop in answer["path"]] == ["left", "local.top", "top"]
    assert "↓ input ← local.top (main.tf:8)" in diamond.run("path", T + "top", T + "left").stdout


def test_path_tells_independent_from_unknown(diamond, write):
    answer = diamond.json("path", T + "left", T + "right")
    assert (answer["related"], answer["certain"], answer["path"]) == (False, True, [])
    assert "are independent" in diamond.run("path", T + "left", T + "right").stdout
    blocks = [planned_resource("a"), planned_resource("b", "local.x")]
    diamond.ingest(write({"plan.json": plan({"resources": blocks})}, "thin"))
    assert diamond.json("path", T + "a", T + "b")["certain"] is False
    assert diamond.run("path", T + "a", T + "b").stdout.startswith("Cannot tell")
    assert diamond.run("dependents", T + "a").stdout.startswith("Cannot tell")


@pytest.mark.parametrize("files", [["main.tf"], ["graph.dot"], ["main.tf", "graph.dot"]], ids="+".join)
def test_a_cycle_is_its_real_loop(tfreach, corpus, write, files):
    tfreach.ingest(write({file: (corpus / "language" / "cycle" / file).read_text() for file in files}))
    [cycle] = tfreach.json("cycles", "--detailed-exitcode", code=2)["cycles"]
    assert [short(name) for name in cycle["path"]] == ["api", "db", "local.web_id", "web"]
    assert sorted(cycle["path"]) == cycle["members"]
    if "main.tf" in files:
        assert [edge["labels"][0]["line"] for edge in cycle["edges"]] == [12, 16, 2, 8]
        assert [cycle["cut"][key] for key in ("dependent", "dependency", "breaks_all")] == [T + "api", T + "db", True]
    assert [[short(name) for name in wave] for wave in tfreach.json("waves")["waves"]] == [
        ["network"], ["api", "db", "web"], ["monitor"]]
    assert tfreach.json("cycles", T + "monitor")["cycles"] == []


def test_the_shortest_loop_is_shown_and_a_tag_is_cut(tfreach, write):
    tfreach.ingest(write({"main.tf": resources(
        a=f"input = [{T}b.id]", b=f"input = [{T}c.id]", c=f"input = [{T}a.id, {T}d.id]",
        d=f"tags = {{ C = {T}c.id }}")}))
    [cycle] = tfreach.json("cycles")["cycles"]
    assert (len(cycle["members"]), cycle["path"]) == (4, [T + "c", T + "d"])
    assert (cycle["cut"]["dependent"], cycle["cut"]["breaks_all"]) == (T + "d", False)


@pytest.mark.parametrize("block, address, tags, is_mere_tag", [
    ('resource "aws_vpc"', "aws_vpc.a", "{ Name = aws_subnet.s.id }", True),
    ('data "aws_vpc"', "data.aws_vpc.a", "{ Name = aws_subnet.s.id }", False),
    ('resource "google_compute_instance"', "google_compute_instance.a", "[aws_subnet.s.id]", False)])
def test_tags_that_select_something_are_no_easy_cut(tfreach, write, block, address, tags, is_mere_tag):
    tfreach.ingest(write({
        "main.tf": f'{block} "a" {{ tags = {tags} }}\nresource "aws_subnet" "s" {{ vpc_id = {address}.id }}\n'}))
    [cycle] = tfreach.json("cycles")["cycles"]
    assert cycle["cut"]["reason"].startswith("it feeds only a tag") == is_mere_tag


def reader_of(own, other, through):
    """A workspace that reads the other's output, and whose own output may depend on what it read."""
    config = {"bucket": "states", "key": other}
    source = (s3_backend(own, "states")
              + 'data "terraform_remote_state" "r" {\n  backend = "s3"\n'
              f'  config = {{ bucket = "states", key = "{other}" }}\n}}\n'
              f'output "{own}" {{\n  value = {T}{"user" if through else "free"}.id\n}}\n'
              + resources(user=f"input = data.terraform_remote_state.r.outputs.{other}", free=""))
    state = raw_state({"user": [], "free": []}) | {"lineage": own, "outputs": {own: {"value": "x", "type": "string"}}}
    state["resources"].append({
        "mode": "data", "type": "terraform_remote_state", "name": "r",
        "provider": 'provider["terraform.io/builtin/terraform"]', "instances": [{"attributes": {
            "backend": "s3", "config": {"value": config, "type": ["map", "string"]},
            "outputs": {"value": {other: "x"}, "type": ["map", "string"]}}}]})
    return {f"{own}/main.tf": source, f"{own}/terraform.tfstate": state}


@pytest.mark.parametrize("through", [True, False])
def test_cycles_across_workspaces(tfreach, write, through):
    tfreach.ingest(write(reader_of("a", "b", True) | reader_of("b", "a", through)))
    answer = tfreach.json("cycles")
    assert answer["workspace_cycles"] == [{"members": ["a", "b"], "path": ["a", "b"]}]
    loop = ["a:data.terraform_remote_state.r", "b:output.b", f"b:{T}user",
            "b:data.terraform_remote_state.r", "a:output.a", f"a:{T}user"]
    assert [cycle["path"] for cycle in answer["cycles"]] == ([loop] if through else [])


def test_a_reader_that_fits_two_workspaces_may_be_a_dependent(tfreach, write):
    producer = reader_of("a", "none", False)
    twin = {name.replace("a/", "twin/"): content for name, content in producer.items()}
    tfreach.ingest(write(producer | twin | reader_of("b", "a", False)))
    done = tfreach.run("dependents", f"a:{T}free")
    assert done.stdout.startswith("Cannot tell") and "b:data.terraform_remote_state.r" in done.stderr


def test_no_cycle_is_said_in_words(estate):
    assert estate.run("cycles", "--detailed-exitcode").stdout == "No cycles.\n"


def test_waves(diamond):
    answer = diamond.json("waves", "--parallelism", 1)
    assert [[short(name) for name in wave] for wave in answer["waves"]] == [
        ["apart", "top"], ["left", "right"], ["bottom"]]
    assert (answer["width"], len(answer["critical_path"]), answer["steps"]) == (2, 3, 5)
    assert diamond.json("waves", T + "left")["waves"] == [[T + "top"], [T + "left"]]


def test_steps_count_instances(estate):
    [row] = estate.sql("SELECT count(*) AS instances FROM instances WHERE workspace = 'network'")
    assert estate.json("waves", "network", "--parallelism", 1)["steps"] == row["instances"]
    wide = estate.json("waves", "network", "--parallelism", 1000)
    assert wide["steps"] == len(wide["waves"])


def test_waves_of_workspaces(estate):
    assert estate.json("waves")["waves"] == [["network"], ["storage"], ["app"]]
    assert estate.json("waves", "storage", "--level", "workspace")["waves"] == [["network"], ["storage"]]


def arrows(tfreach, *args):
    return {(short(edge["dependent"]), short(edge["dependency"])) for edge in tfreach.json("graph", *args)["edges"]}


def test_graph_looks_through_locals_and_is_narrowed(diamond):
    assert arrows(diamond) == {("left", "top"), ("right", "top"), ("bottom", "left"), ("bottom", "right")}
    assert arrows(diamond, T + "left") == {("left", "top"), ("bottom", "left")}
    assert arrows(diamond, T + "left", "--direction", "dependents") == {("bottom", "left")}
    assert arrows(diamond, T + "top", "--depth", 1) == {("left", "top"), ("right", "top")}
    assert ("left", "local.top") in arrows(diamond, "--all")


def test_graph_levels(estate):
    assert arrows(estate, "--level", "workspace") == {("app", "network"), ("app", "storage"), ("storage", "network")}
    assert arrows(estate, "--level", "workspace", "--reduce") == {("app", "storage"), ("storage", "network")}
    assert {pair for pair in arrows(estate, "network", "--level", "module", "--depth", 0) if "module" in pair[0]} == {
        ("module.private", "aws_vpc.main"), ("module.private", "aws_nat_gateway.this")}


def test_graph_marks_actions_and_cycles(tfreach, examples, corpus):
    tfreach.ingest(examples / "estate-next-night" / "app")
    tfreach.ingest(corpus / "language" / "cycle")
    nodes = {node["address"]: node for node in tfreach.json("graph")["nodes"]}
    assert nodes["module.service.aws_instance.this"]["action"] == "replace"
    assert '"aws_instance.this\\nreplace 1 of 2"' in tfreach.run("graph", "app").stdout
    assert {short(name) for name, node in nodes.items() if node["in_cycle"]} == {"api", "db", "web"}
    assert tfreach.run("graph", "cycle", "--format", "mermaid").stdout.count("linkStyle") == 3


def drawn_texts(tfreach, *args):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    drawn = subprocess.run(["dot", "-Tsvg"], input=tfreach.run("graph", *args).stdout.encode(), capture_output=True,
                           check=True)
    return [element.text for element in ElementTree.fromstring(drawn.stdout).iterfind(".//{*}text")]


def test_names_stay_text_in_a_drawing(tfreach, write):
    name = 'a" -> <b>&lt; \\N `x` #35;\\'
    tfreach.ingest(write({"main.tf": DIAMOND}), "--workspace", name)
    tfreach.ingest(write({"main.tf": DIAMOND}, "other"))
    assert '["a#34; #45;#62; #60;b#62;#38;lt#59; #92;N #96;x#96; #35;35#59;#92;"]' in tfreach.run(
        "graph", "--format", "mermaid").stdout
    texts = drawn_texts(tfreach)
    assert name in texts and texts.count(T + "top") == 2


def test_keys_stay_text_in_a_drawing(tfreach, write, corpus):
    """A node has no key, so keys reach a drawing as subjects and in the arguments on its arrows."""
    tfreach.ingest(corpus / "language" / "keys")
    subjects = [row["address"] for row in tfreach.sql(f"SELECT address FROM instances WHERE node = '{T}root'")]
    assert len(subjects) == 11 and len({tfreach.run("graph", subject).stdout for subject in subjects}) == 1
    keys = [subject.removeprefix(T + "root[")[:-1] for subject in subjects]
    tfreach.ingest(write({"main.tf": resources(top="", **{
        f"n{at}": f"tags = {{ {key} = {T}top.id }}" for at, key in enumerate(keys)})}))
    arguments = {edge["labels"][0]["argument"] for edge in tfreach.json("graph", "tree")["edges"]}
    assert 'tags["say \\"hi\\""]' in arguments and len(arguments) == 11
    labels = re.findall(r'-->\|"([^"<>|\[\]&]*)"\| n\d+\n', tfreach.run("graph", "tree", "--format", "mermaid").stdout)
    assert {re.sub(r"#(\d+);", lambda code: chr(int(code[1])), label) for label in labels} == arguments
    assert arguments <= set(drawn_texts(tfreach, "tree"))
