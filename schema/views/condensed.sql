-- The declared graph with some nodes looked through. A path is explicit if any of its edges is, and implicit if all are.
--
-- SQLite takes no filter into a recursive view. So each walk is a correlated subquery that hands its rows on as JSON,
-- and runs only for the dependents, or the workspaces, that pass the filter.
CREATE TEMP VIEW resource_edges (  -- As `edges`, between resources and data sources, looking through all other nodes.
  workspace,
  dependent,
  dependency_workspace,
  dependency,
  explicit,              -- 1 if some way between them has a depends_on
  implicit               -- 1 if some way between them is all references
) AS
SELECT a.workspace, a.address, b.workspace, b.address, found.value ->> 1, found.value ->> 2
FROM _named a JOIN _node origin USING (id)
CROSS JOIN json_each((
  WITH RECURSIVE reached(id, explicit, implicit) AS (
    SELECT dependency, explicit, implicit FROM _edge AS edge WHERE dependent = origin.id
    UNION
    SELECT dependency, 0, 1 FROM _remote_edge WHERE dependent = origin.id
    UNION
    SELECT dependency, 0, 1 FROM _lookup_edge WHERE dependent = origin.id
    UNION
    SELECT dependency, reached.explicit OR edge.explicit, reached.implicit AND edge.implicit
    FROM reached CROSS JOIN _node USING (id) CROSS JOIN _edge AS edge ON dependent = reached.id
    WHERE kind NOT IN ('resource', 'data', 'ephemeral')
  )
  SELECT json_group_array(json_array(id, explicit, implicit))
  FROM (SELECT id, max(explicit) AS explicit, max(implicit) AS implicit
        FROM reached CROSS JOIN _node USING (id) WHERE kind IN ('resource', 'data', 'ephemeral') GROUP BY id)
)) found
CROSS JOIN _named b ON b.id = found.value ->> 0
WHERE origin.kind IN ('resource', 'data', 'ephemeral');

-- What a node is part of, seen from its root module: a module call or a resource. Null for the root's other nodes.
-- A node's address has no keys, so its second dot ends the name of the call.
CREATE TEMP VIEW _unit AS
SELECT id, CASE WHEN module IS NOT NULL THEN substr(text, 1, 6 + instr(substr(text, 8), '.'))
                WHEN kind IN ('module', 'resource', 'data', 'ephemeral') THEN text END AS address
FROM _node CROSS JOIN address USING (id);

CREATE TEMP VIEW module_edges (  -- As `resource_edges`, with each of the root's module calls, and all in it, as one node.
  workspace,
  dependent,
  dependency_workspace,
  dependency,
  explicit,
  implicit
) AS
SELECT workspace.name, found.value ->> 0, other.name, found.value ->> 2, found.value ->> 3, found.value ->> 4
FROM workspace
CROSS JOIN json_each((
  WITH RECURSIVE reached(origin, id, explicit, implicit) AS (
    SELECT address, dependency, explicit, implicit FROM _unit AS unit CROSS JOIN _edge AS edge ON dependent = unit.id
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff AND address IS NOT NULL
    UNION
    SELECT address, dependency, 0, 1 FROM _unit AS unit CROSS JOIN _remote_edge ON dependent = unit.id
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
    UNION
    SELECT address, dependency, 0, 1 FROM _unit AS unit CROSS JOIN _lookup_edge ON dependent = unit.id
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
    UNION
    SELECT origin, dependency, reached.explicit OR edge.explicit, reached.implicit AND edge.implicit
    FROM reached CROSS JOIN _unit AS unit USING (id) CROSS JOIN _edge AS edge ON dependent = reached.id
    WHERE address IS NULL
  )
  SELECT json_group_array(json_array(origin, home, address, explicit, implicit))
  FROM (SELECT origin, id >> 32 AS home, address, max(explicit) AS explicit, max(implicit) AS implicit
        FROM reached CROSS JOIN _unit AS unit USING (id) WHERE address IS NOT NULL GROUP BY 1, 2, 3)
  WHERE origin <> address OR home <> workspace.id
)) found
CROSS JOIN workspace other ON other.id = found.value ->> 1;
