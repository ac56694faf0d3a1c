"""What an ingest left in the store, read without `tfreach sql`, and what it refused."""
import sqlite3
from contextlib import closing


def rows(tfreach, query, *parameters):
    with closing(sqlite3.connect(tfreach.db)) as database:
        return database.execute(query, parameters).fetchall()


def stored_bytes(tfreach):
    """The store and the files beside it, such as its write-ahead log, for a search for what must not be there."""
    files = sorted(tfreach.db.parent.glob(tfreach.db.name + "*"))
    assert tfreach.db in files
    return b"".join(path.read_bytes() for path in files)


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


def is_analysed(tfreach, *arguments):
    """Ingests, and tells whether the inputs were analysed. Only an analysis writes the snapshot's digest anew."""
    with closing(sqlite3.connect(tfreach.db, isolation_level=None)) as store:
        store.execute("UPDATE workspace SET digest = 'spoiled'")
    tfreach.ingest(*arguments)
    return tfreach.sql("SELECT digest FROM workspace") != [{"digest": "spoiled"}]


def history_of(db):
    """Every capture and every row of history, with names in the place of ids, which differ between stores."""
    with closing(sqlite3.connect(db)) as database:
        names = {number << 32: name for number, name in database.execute("SELECT id, name FROM workspace")}
        names |= dict(database.execute("SELECT id, workspace || ':' || address FROM _named"))
        tables = database.execute("SELECT name FROM sqlite_master WHERE name GLOB '*_history' OR name = 'captures'")
        return {table: sorted(repr([names.get(cell, cell) for cell in row])
                              for row in database.execute(f"SELECT * FROM {table}"))
                for table, in tables.fetchall()}
