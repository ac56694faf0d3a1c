-- Each dependent of the given nodes, direct or not, with its least depth and the listed node before it.
-- Nodes that are not listed (locals, variables, outputs...) are crossed without adding to the depth.
WITH RECURSIVE
  start(id) AS MATERIALIZED (SELECT value FROM json_each(:nodes)),
  -- Breadth first, since the queue keeps equals in the order of their arrival. Unlisted nodes jump it.
  reached(id, listed) AS (
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM start CROSS JOIN _node AS node ON node.id = start.id
    UNION
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM reached CROSS JOIN _edge AS hop ON hop.dependency = reached.id CROSS JOIN _node AS node ON node.id = hop.dependent
    UNION
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM reached CROSS JOIN _remote_edge AS hop ON hop.dependency = reached.id
    CROSS JOIN _node AS node ON node.id = hop.dependent
    UNION
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM reached CROSS JOIN _lookup_edge AS hop ON hop.dependency = reached.id CROSS JOIN _node AS node ON node.id = hop.dependent
    ORDER BY 2),
  visit(id, listed, turn) AS MATERIALIZED (SELECT id, listed, row_number() OVER () FROM reached),
  -- Whoever met a node first lies on a shortest path to it.
  tree(id, parent, parent_listed, turn) AS MATERIALIZED (
    SELECT id, parent, listed, min(turn) FROM (
      SELECT hop.dependent AS id, visit.id AS parent, listed, turn
      FROM visit CROSS JOIN _edge AS hop ON hop.dependency = visit.id
      UNION ALL
      SELECT hop.dependent, visit.id, listed, turn
      FROM visit CROSS JOIN _remote_edge AS hop ON hop.dependency = visit.id
      UNION ALL
      SELECT hop.dependent, visit.id, listed, turn
      FROM visit CROSS JOIN _lookup_edge AS hop ON hop.dependency = visit.id)
    WHERE id NOT IN start GROUP BY id),
  -- The way from `via` to a node starts with `first` and arrives from `last`.
  walk(id, depth, via, first, last) AS (
    SELECT id, 0, NULL, NULL, NULL FROM start
    UNION ALL
    SELECT tree.id, walk.depth + (walk.depth = 0 OR parent_listed),
           iif(walk.depth = 0 OR parent_listed, walk.id, walk.via),
           iif(walk.depth = 0 OR parent_listed, tree.id, walk.first), walk.id
    FROM walk JOIN tree ON tree.parent = walk.id
    WHERE :depth IS NULL OR walk.depth + (walk.depth = 0 OR parent_listed) <= :depth)
SELECT named.workspace, named.address, node.kind, walk.depth, via.address AS via, via.workspace AS via_workspace,
       walk.id, walk.via AS via_id, walk.first AS first_id, walk.last AS last_id
FROM walk CROSS JOIN _node AS node ON node.id = walk.id CROSS JOIN _named AS named ON named.id = walk.id
CROSS JOIN _named AS via ON via.id = walk.via
WHERE :all OR node.kind IN ('resource', 'data')
ORDER BY walk.depth, named.workspace, named.address;
