"""The row about everyday joins of the views, each run by a stock sqlite3 shell."""
import os

from .bench import Bench
from .measure import BenchError, run, side_by_side
from .report import seconds

LIMIT = 2.0  # seconds

WALK = """WITH RECURSIVE reached(workspace, address) AS (
  VALUES ('team-0/network', 'aws_vpc.main')
  UNION SELECT e.workspace, dependent
  FROM reached JOIN {} e ON dependency_workspace = reached.workspace AND dependency = reached.address)
SELECT * FROM reached"""
JOINS = {
    "nodes JOIN resource_edges": """SELECT type, count(*) FROM nodes n
        JOIN resource_edges ON dependency_workspace = n.workspace AND dependency = n.address GROUP BY type""",
    "recursion over resource_edges": WALK.format("resource_edges"),
    "recursion over edges": WALK.format("edges"),
    "instances JOIN attributes": """SELECT i.address, a.workspace, a.address FROM instances i
        JOIN attributes a ON value = cloud_id WHERE type = 'aws_subnet'""",
    "instances LEFT JOIN attributes": """SELECT count(*) FROM instances
        LEFT JOIN attributes USING (workspace, address)""",
    "nodes NOT EXISTS resource_edges": """SELECT count(*) FROM nodes n WHERE kind = 'resource' AND NOT EXISTS (
        SELECT 1 FROM resource_edges WHERE dependency_workspace = n.workspace AND dependency = n.address)""",
}


def joins(bench: Bench) -> None:
    """joins of the views on 3,000 workspaces in a stock shell, against two seconds"""
    store = bench.store("joins")
    store.ingest(bench.fleet)
    store.ingest(bench.further_teams)
    bench.report.heading(f"Joins on {store.count('workspaces'):,} workspaces in a stock shell / {seconds(LIMIT)}")
    for name, sql in JOINS.items():
        command = ["sqlite3", "-readonly", "-init", os.devnull, str(store.file), sql]
        if not run(command)[1].strip():
            raise BenchError(f"{name} gives no rows")
        [cost] = side_by_side(bench.rounds, lambda: run(command)[0])
        bench.report.ratio(name, cost.wall, LIMIT, 1, seconds, f"CPU {seconds(cost.cpu):>9}")
