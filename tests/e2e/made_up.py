"""Small exports for the tests of the readers, and what a store holds of them."""
import json
import sqlite3
from contextlib import closing


def change(name, actions=("no-op",), before=None, after=None, **fields):
    """An entry of resource_changes for the resource t.NAME."""
    before = before or (None if list(actions) == ["create"] else {"id": f"id-of-{name}"})
    after = after or (None if list(actions) in (["delete"], ["forget"]) else before or {})
    key = f"[{json.dumps(fields['index'])}]" if "index" in fields else ""
    return {"address": f"t.{name}{key}", "mode": "managed", "type": "t", "name": name, "provider_name": "t",
            "change": {"actions": list(actions), "before": before, "after": after}, **fields}


def plan(*changes, **fields):
    """A plan of these changes; a name stands for an unchanged resource."""
    changes = [change(one) if isinstance(one, str) else one for one in changes]
    blocks = [{"address": f"t.{name}", "mode": "managed", "type": "t", "name": name}
              for name in sorted({one["name"] for one in changes})]
    return {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": changes,
            "configuration": {"root_module": {"resources": blocks}}, "complete": True, **fields}


def state(*names):
    resources = [{"address": f"t.{name}", "mode": "managed", "type": "t", "name": name, "provider_name": "t",
                  "values": {"id": f"id-of-{name}"}} for name in names]
    return {"format_version": "1.0", "terraform_version": "1.9.0", "values": {"root_module": {"resources": resources}}}


def raw_state(*names, **fields):
    resources = [{"mode": "managed", "type": "t", "name": name, "instances": [{"attributes": {"id": f"id-of-{name}"}}]}
                 for name in names]
    return {"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "one", "resources": resources, **fields}


def graph(*names):
    return 'digraph G {\n  rankdir = "RL";\n' + "".join(f'  "t.{name}" [label="t.{name}"];\n' for name in names) + "}\n"


def rows(tfreach, query, *parameters):
    with closing(sqlite3.connect(tfreach.db)) as database:
        return database.execute(query, parameters).fetchall()


def addresses(tfreach):
    """{workspace: the addresses of its instances}"""
    found = {name: [] for name, in rows(tfreach, "SELECT workspace FROM workspaces")}
    for name, address in rows(tfreach, "SELECT workspace, address FROM instances ORDER BY address"):
        found[name].append(address)
    return found


def reachability(tfreach, workspace):
    """The pairs of resources and data sources of which the first depends on the second, however indirectly."""
    return set(rows(tfreach, """
        WITH RECURSIVE edge AS MATERIALIZED (
          SELECT dependent, dependency FROM resource_edges WHERE workspace = ? AND dependency_workspace = workspace),
        pair AS (SELECT * FROM edge UNION
                 SELECT pair.dependent, edge.dependency FROM pair JOIN edge ON edge.dependent = pair.dependency)
        SELECT * FROM pair""", workspace))


def error_of(tfreach, *arguments, **options):
    """The error of the one workspace that an ingest refuses."""
    failed = [one for one in tfreach.json("ingest", *arguments, code=1, **options)["workspaces"] if "error" in one]
    assert [one["status"] for one in failed] == ["failed"]
    return failed[0]["error"]
