-- The dependents or the dependencies (:direction) of the given nodes, direct or not, each with its least depth and the
-- listed node before it. Nodes that are not listed (locals, variables, outputs...) are crossed without adding to the depth.
WITH RECURSIVE
  start(id) AS MATERIALIZED (SELECT value FROM json_each(:nodes)),
  -- The nodes one edge away. They are a JSON array because SQLite would not look a UNION up by index inside a recursion.
  around(id, neighbours) AS NOT MATERIALIZED (
    SELECT id, CASE :direction
      WHEN 'dependents' THEN (SELECT json_group_array(dependent) FROM (
        SELECT dependent FROM _edge WHERE dependency = address.id
        UNION ALL SELECT dependent FROM _remote_edge WHERE dependency = address.id
        UNION ALL SELECT dependent FROM _lookup_edge WHERE dependency = address.id))
      WHEN 'dependencies' THEN (SELECT json_group_array(dependency) FROM (
        SELECT dependency FROM _edge WHERE dependent = address.id
        UNION ALL SELECT dependency FROM _remote_edge WHERE dependent = address.id
        UNION ALL SELECT dependency FROM _lookup_edge WHERE dependent = address.id))
      END
    FROM address),
  -- Breadth first, since the queue keeps equals in the order of their arrival. Unlisted nodes jump it.
  reached(id, listed) AS (
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM start CROSS JOIN _node AS node ON node.id = start.id
    UNION
    SELECT node.id, :all OR node.kind IN ('resource', 'data')
    FROM reached CROSS JOIN around ON around.id = reached.id CROSS JOIN json_each(neighbours) AS next
    CROSS JOIN _node AS node ON node.id = next.value
    ORDER BY 2),
  visit(id, listed, turn) AS MATERIALIZED (SELECT id, listed, row_number() OVER () FROM reached),
  -- Whoever met a node first lies on a shortest path to it.
  tree(id, parent, parent_listed, turn) AS MATERIALIZED (
    SELECT next.value, visit.id, listed, min(turn)
    FROM visit CROSS JOIN around ON around.id = visit.id CROSS JOIN json_each(neighbours) AS next
    WHERE next.value NOT IN start GROUP BY 1),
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
