"""Small inputs for the tests of the declared graph, and a plain search to check answers against."""
import re
from collections import defaultdict

T = "terraform_data."


def resources(**bodies):
    """Source with a terraform_data for each argument."""
    return "".join(f'resource "terraform_data" "{name}" {{\n  {body}\n}}\n' for name, body in bodies.items())


def operation_graph(*edges):
    """An operation graph with an edge for each `a -> b`."""
    def quoted(name):
        return '"[root] ' + name.replace('"', '\\"') + '"'
    lines = ["\t\t" + " -> ".join(map(quoted, edge.split(" -> "))) + "\n" for edge in edges]
    return 'digraph {\n\tcompound = "true"\n\tsubgraph "root" {\n' + "".join(lines) + "\t}\n}\n"


def raw_state(dependencies):
    """A raw state of terraform_data, from {name: [names]}."""
    return {"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "l", "outputs": {}, "resources": [
        {"mode": "managed", "type": "terraform_data", "name": name,
         "provider": 'provider["terraform.io/builtin/terraform"]',
         "instances": [{"attributes": {"id": f"id-{name}"}, "dependencies": [T + other for other in others]}]}
        for name, others in dependencies.items()]}


def plan(root_module):
    return {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {},
            "configuration": {"root_module": root_module}}


def planned_resource(name, *references):
    return {"address": T + name, "mode": "managed", "type": "terraform_data", "name": name,
            "expressions": {"input": {"references": list(references)}}}


def search(edges, start):
    """Everything that `start` reaches in {node: successors}."""
    seen, stack = set(), [start]
    while stack:
        for node in edges.get(stack.pop(), ()):
            if node not in seen:
                seen.add(node)
                stack.append(node)
    return seen


def dot_resources(text):
    """{vertex: address} for the resources of an operation graph."""
    return dict(re.findall(r'"\[root\] ((.*) \(expand\))" \[label = .*shape = "box"', text))


def dot_reachability(text):
    """The pairs of resources of which the first depends on the second, from an operation graph."""
    edges, blocks = defaultdict(list), dot_resources(text)
    for dependent, dependency in re.findall(r'"\[root\] (.*)" -> "\[root\] (.*)"', text):
        edges[dependent].append(dependency)
    return {(blocks[block], blocks[other]) for block in blocks for other in search(edges, block) if other in blocks}


def reachability(tfreach, workspace):
    """The same pairs, from the view `edges`. Those of stored.py come from `resource_edges`."""
    edges = defaultdict(list)
    for row in tfreach.sql("SELECT * FROM edges"):
        if row["workspace"] == row["dependency_workspace"] == workspace:
            edges[row["dependent"]].append(row["dependency"])
    nodes = tfreach.sql("SELECT * FROM nodes WHERE kind IN ('resource', 'data', 'ephemeral')")
    blocks = {row["address"] for row in nodes if row["workspace"] == workspace}
    return {(block, other) for block in blocks for other in search(edges, block) & blocks}
