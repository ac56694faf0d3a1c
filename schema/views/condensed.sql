-- The declared graph with some nodes looked through. A way is explicit if any of its edges is, and implicit if all are.
--
-- SQLite takes no filter into a recursive view. So each walk is a correlated subquery that hands its rows on as JSON,
-- and runs only for the dependents, or the workspaces, that pass the filter. A walk cannot be searched from its end, so
-- each documented view has a DISTINCT or a GROUP BY: a join then works it out once, and not once for each row.
CREATE TEMP VIEW _resource_node AS
SELECT id, kind FROM _node WHERE +kind = 'resource' OR +kind = 'data' OR +kind = 'ephemeral';

CREATE TEMP VIEW _way_to_dependency AS
SELECT way.* FROM _indirect_edge AS way CROSS JOIN _node ON id = dependency WHERE +kind = 'dependency';

-- Three parts, which have no pair in common: the direct edges, the indirect ones that are stored, and a walk for the rest.
-- That is the ways into other workspaces, and everything in a workspace that has no indirect edges stored.
CREATE TEMP VIEW resource_edges (  -- As `edges`, between resources and data sources, looking through all other nodes.
  workspace,
  dependent,
  dependency_workspace,
  dependency,
  explicit,              -- 1 if some way between them has a depends_on
  implicit               -- 1 if some way between them is all references
) AS
SELECT a.workspace, a.address, b.workspace, b.address, +explicit, +implicit
FROM _edge AS edge
JOIN _resource_node AS origin ON origin.id = dependent JOIN _resource_node AS target ON target.id = dependency
JOIN _named a ON a.id = origin.id JOIN _named b ON b.id = target.id
WHERE EXISTS (SELECT 1 FROM _indirect_edge WHERE dependent = origin.id >> 32 << 32)
  AND NOT EXISTS (SELECT 1 FROM _indirect_edge WHERE dependent = origin.id AND dependency = target.id)
UNION ALL
SELECT a.workspace, a.address, b.workspace, b.address, +explicit, +implicit
FROM _indirect_edge JOIN _named a ON a.id = dependent
CROSS JOIN _resource_node AS target ON target.id = dependency CROSS JOIN _named b ON b.id = target.id
UNION ALL
SELECT DISTINCT a.workspace, a.address, b.workspace, b.address, found.value ->> 1, found.value ->> 2
FROM _named a JOIN _resource_node AS origin USING (id)
CROSS JOIN json_each((
  WITH RECURSIVE reached(id, explicit, implicit) AS (
    SELECT dependency, explicit, implicit FROM _edge
    WHERE dependent = origin.id AND NOT EXISTS (SELECT 1 FROM _indirect_edge WHERE dependent = origin.id >> 32 << 32)
    UNION
    SELECT dependency, explicit, implicit FROM _way_to_dependency WHERE dependent = origin.id
    UNION
    SELECT dependency, 0, 1 FROM _remote_edge WHERE dependent = origin.id
    UNION
    SELECT dependency, 0, 1 FROM _lookup_edge WHERE dependent = origin.id
    UNION
    SELECT dependency, reached.explicit OR edge.explicit, reached.implicit AND edge.implicit
    FROM reached CROSS JOIN _edge AS edge ON dependent = reached.id
    WHERE NOT EXISTS (SELECT 1 FROM _resource_node WHERE id = reached.id)
    UNION
    SELECT dependency, explicit, implicit
    FROM reached CROSS JOIN _node USING (id) CROSS JOIN _remote_edge ON dependent = reached.id
    WHERE +_node.kind = 'dependency'
  )
  SELECT json_group_array(json_array(id, explicit, implicit))
  FROM (SELECT id, max(explicit) AS explicit, max(implicit) AS implicit
        FROM reached CROSS JOIN _resource_node USING (id) GROUP BY id)
)) found
CROSS JOIN _named b ON b.id = found.value ->> 0
WHERE +origin.kind = 'data' OR NOT EXISTS (SELECT 1 FROM _indirect_edge WHERE dependent = origin.id >> 32 << 32)
   OR EXISTS (SELECT 1 FROM _way_to_dependency WHERE dependent = origin.id);

-- What a node is part of, seen from its root module: a module call or a resource. Null for the root's other nodes.
-- A node's address has no keys, so its second dot ends the name of the call.
CREATE TEMP VIEW _unit AS
SELECT id, kind, CASE WHEN module IS NOT NULL THEN substr(text, 1, 6 + instr(substr(text, 8), '.'))
                      WHEN kind = 'module' OR kind = 'resource' OR kind = 'data' OR kind = 'ephemeral' THEN text END AS address
FROM _node CROSS JOIN address USING (id);

CREATE TEMP VIEW module_edges (  -- As `resource_edges`, with each of the root's module calls, and all in it, as one node.
  workspace,
  dependent,
  dependency_workspace,
  dependency,
  explicit,
  implicit
) AS
SELECT workspace.name, CAST(found.value ->> 0 AS TEXT), other.name, CAST(found.value ->> 2 AS TEXT),
       max(found.value ->> 3), max(found.value ->> 4)
FROM workspace
CROSS JOIN json_each((
  WITH RECURSIVE reached(origin, id, address, explicit, implicit) AS (
    SELECT unit.address, dependency, target.address, explicit, implicit
    FROM _unit AS unit CROSS JOIN _edge ON dependent = unit.id CROSS JOIN _unit AS target ON target.id = dependency
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff AND unit.address IS NOT NULL
      AND coalesce(target.address <> unit.address,
                   target.kind = 'dependency' OR EXISTS (SELECT 1 FROM _edge WHERE dependent = target.id))
    UNION
    SELECT unit.address, dependency, NULL, 0, 1 FROM _unit AS unit CROSS JOIN _remote_edge ON dependent = unit.id
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff AND +unit.kind = 'data'
    UNION
    SELECT unit.address, dependency, (SELECT address FROM _unit WHERE id = dependency), 0, 1
    FROM _unit AS unit CROSS JOIN _lookup_edge ON dependent = unit.id
    WHERE unit.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff AND +unit.kind = 'data'
    UNION
    SELECT origin, dependency, (SELECT address FROM _unit WHERE id = dependency),
           reached.explicit OR edge.explicit, reached.implicit AND edge.implicit
    FROM reached CROSS JOIN _edge AS edge ON dependent = reached.id WHERE address IS NULL
    UNION
    SELECT reached.origin, dependency, NULL, explicit, implicit
    FROM reached CROSS JOIN _node USING (id) CROSS JOIN _remote_edge ON dependent = reached.id
    WHERE address IS NULL AND +_node.kind = 'dependency'
  )
  SELECT json_group_array(json_array(origin, id >> 32, address, explicit, implicit))
  FROM reached WHERE address IS NOT NULL AND (origin <> address OR id >> 32 <> workspace.id)
)) found
CROSS JOIN workspace other ON other.id = found.value ->> 1
GROUP BY 1, 2, 3, 4;
