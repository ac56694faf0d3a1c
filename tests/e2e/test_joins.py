"""The views join as tables do. Cost is counted in SQLite's steps, which do not depend on the machine."""
import shutil
import sqlite3
from contextlib import closing

import pytest

EDGE_ENDS = [("workspace", "dependent"), ("dependency_workspace", "dependency")]
FLOW_ENDS = [("workspace", "consumer"), ("producer_workspace", "producer")]
GRAPHS = {"edges": EDGE_ENDS, "resource_edges": EDGE_ENDS, "module_edges": EDGE_ENDS, "edge_labels": EDGE_ENDS,
          "flows": FLOW_ENDS, "links": FLOW_ENDS}
JOINS = ["SELECT * FROM {left} n JOIN {view} e ON {on}",
         "SELECT n.address, count(*) FROM {left} n LEFT JOIN {view} e ON {on} GROUP BY 1",
         "SELECT address FROM {left} n WHERE NOT EXISTS (SELECT 1 FROM {view} e WHERE {on})"]
WALK = """WITH RECURSIVE n(workspace, address) AS (
  SELECT workspace, address FROM nodes WHERE type IN ('aws_vpc', 'aws_db_instance')
  UNION SELECT e.{far[0]}, e.{far[1]} FROM n JOIN {view} e ON {on}) SELECT * FROM n"""
BY_VALUE = ["SELECT * FROM instances JOIN attributes ON value = cloud_id",
            "SELECT * FROM instances LEFT JOIN attributes ON value = cloud_id AND role = 'held'",
            "SELECT * FROM instances WHERE NOT EXISTS"
            " (SELECT 1 FROM attributes WHERE value = cloud_id AND role = 'held')",
            "SELECT * FROM attributes a JOIN attributes b USING (value) WHERE a.role = 'own' AND b.role = 'held'"]
FEW, MANY = 2, 8  # copies of the estate


def multiply(source, target, copies):
    """Copies every workspace, with identifiers and link keys of the copy's own."""
    shutil.copy(source, target)
    store = sqlite3.connect(target)
    store.execute("ATTACH ? AS one", [str(source)])
    [[count]] = store.execute("SELECT max(id) FROM workspace")
    store.execute(f"CREATE TEMP TABLE copy AS SELECT value AS k FROM json_each('{list(range(1, copies))}')")
    store.execute(f"INSERT INTO workspace (id, name) SELECT id + k * {count}, name || k FROM copy, one.workspace")
    tables = store.execute("SELECT name FROM one.sqlite_master WHERE name GLOB '*_history' OR name = 'address'")
    for [table] in tables.fetchall():
        columns = [row[1] for row in store.execute(f"PRAGMA table_info({table})")]
        ids = {columns[0], "node", "dependency", "consumer", *(["module"] if table == "node_history" else [])}
        values = [f"{name} + (k * {count} << 32)" if name in ids
                  else f"iif({name} = '', '', {name} || k)" if name in ("key", "cloud_id", "value")
                  else f'"{name}"' for name in columns]
        store.execute(f"INSERT INTO main.{table} SELECT {', '.join(values)} FROM copy, one.{table}")
    store.commit()
    store.execute("DETACH one")
    return store


@pytest.fixture(scope="module")
def stores(estate_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("joins")
    with closing(multiply(estate_store, folder / "few.db", FEW)) as few:
        with closing(multiply(estate_store, folder / "many.db", MANY)) as many:
            yield few, many


def steps(store, sql):
    ticks = []
    store.set_progress_handler(lambda: ticks.append(1), 100)
    store.execute(sql).fetchall()
    return 100 * (len(ticks) + 1)


def growing(stores, queries, most):
    few, many = stores
    return [sql for sql in queries if steps(many, sql) > most * steps(few, sql)]


def superlinear(stores, queries):
    return growing(stores, queries, 1.1 * MANY / FEW)


def joins(view, ends):
    on = f"e.{ends[0]} = n.workspace AND e.{ends[1]} = n.address"
    return [join.format(left=left, view=view, on=on) for left in ("nodes", "instances") for join in JOINS]


@pytest.mark.parametrize("view", GRAPHS)
def test_a_graph_is_joined_and_walked_from_either_end_in_linear_time(stores, view):
    for near, far in (GRAPHS[view], GRAPHS[view][::-1]):
        walk = WALK.format(view=view, far=far, on=f"e.{near[0]} = n.workspace AND e.{near[1]} = n.address")
        assert superlinear(stores, [*joins(view, near), walk]) == []


def test_every_view_with_an_address_is_joined_in_linear_time(stores, estate):
    views = [view["name"] for view in estate.json("schema")["views"]
             if {"workspace", "address"} <= {column["name"] for column in view["columns"]}]
    assert "attributes" in views
    assert superlinear(stores, [sql for view in views for sql in joins(view, ("workspace", "address"))]) == []


def test_every_view_with_a_workspace_is_joined_to_workspaces_in_linear_time(stores, estate):
    views = [view["name"] for view in estate.json("schema")["views"] if view["columns"][0]["name"] == "workspace"]
    assert "providers" in views
    assert superlinear(stores, [f"SELECT * FROM workspaces JOIN {view} e USING (workspace)" for view in views]) == []


def test_identifiers_are_joined_in_linear_time(stores):
    assert superlinear(stores, BY_VALUE) == []


def test_a_query_about_one_workspace_reads_no_other(stores):
    views = [*GRAPHS, "nodes", "instances", "attributes", "arguments", "unresolved_links"]
    assert growing(stores, [f"SELECT * FROM {view} WHERE workspace = 'app'" for view in views], 1.1) == []


def test_the_stored_ways_are_those_that_a_walk_finds(tfreach, examples, corpus):
    tfreach.ingest(examples / "estate", corpus / "language/conditions")
    tfreach.ingest(corpus / "company/exports", "--source", corpus / "company/repo")
    select = "SELECT * FROM resource_edges ORDER BY 1, 2, 3, 4"
    with closing(sqlite3.connect(tfreach.db)) as store:
        stored = store.execute(select).fetchall()
        assert store.execute("DELETE FROM indirect_edge_history WHERE dependent <> dependency").rowcount > 0
        store.execute("DELETE FROM indirect_edge_history")
        assert store.execute(select).fetchall() == stored


def test_each_way_adds_its_flags_and_has_its_time(tfreach, write):
    def night(day, argument):
        tfreach.ingest(write({"main.tf": f'''
            resource "t" "a" {{}}
            locals {{ a = t.a.id }}
            resource "t" "b" {{
              depends_on = [t.a]
              x          = {argument}
            }}'''}), "--at", day)

    night("2020-03-01", "local.a")
    night("2020-03-03", "1")
    select = "SELECT explicit, implicit FROM resource_edges"
    assert tfreach.sql(select, "--at", "2020-03-02") == [{"explicit": 1, "implicit": 1}]
    assert tfreach.sql(select) == [{"explicit": 1, "implicit": 0}]


def test_ways_that_outnumber_the_edges_are_walked_and_not_stored(tfreach, write):
    source = "".join(f'resource "t" "a{i}" {{}}\nresource "t" "b{i}" {{ x = local.all }}\n' for i in range(9))
    tfreach.ingest(write({"main.tf": source + f"locals {{ all = [{', '.join(f't.a{i}' for i in range(9))}] }}"}))
    assert tfreach.sql("SELECT * FROM indirect_edge_history") == []
    assert len(tfreach.sql("SELECT * FROM resource_edges")) == 81


@pytest.mark.parametrize("view", ["resource_edges", "module_edges"])
def test_a_way_leads_through_a_terragrunt_dependency(tfreach, write, view):
    tfreach.ingest(write({
        "net/terragrunt.hcl": "",
        "net/main.tf": 'resource "t" "vpc" {}\noutput "id" { value = t.vpc.id }',
        "app/terragrunt.hcl": 'dependency "net" { config_path = "../net" }\n'
                              'inputs = { id = dependency.net.outputs.id }',
        "app/main.tf": 'variable "id" {}\nresource "t" "db" { vpc = var.id }'}))
    assert [list(row.values()) for row in tfreach.sql(f"SELECT * FROM {view}")] == [
        ["app", "t.db", "net", "t.vpc", 0, 1]]
