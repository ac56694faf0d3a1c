-- The blocks of these :ids, of nodes or instances, and all that depends on them in their workspace. With those come the
-- calls of the modules that they are in, and the locals, variables and outputs that they are evaluated from: a local that
-- could not read its file may decide what a dependent takes from the change.
WITH RECURSIVE
  reached(id) AS (
    SELECT coalesce((SELECT node FROM _instance AS instance WHERE instance.id = value), value) FROM json_each(:ids)
    UNION
    SELECT dependent FROM reached CROSS JOIN _edge ON dependency = reached.id),
  with_calls(id) AS (
    SELECT id FROM reached
    UNION
    SELECT module FROM with_calls CROSS JOIN _node USING (id) WHERE module NOT NULL),
  with_values(id) AS (
    SELECT id FROM reached
    UNION
    SELECT node.id FROM with_values CROSS JOIN _edge ON dependent = with_values.id CROSS JOIN _node AS node ON node.id = dependency
    WHERE node.kind IN ('local', 'variable', 'output'))
SELECT id FROM with_calls UNION SELECT id FROM with_values;
