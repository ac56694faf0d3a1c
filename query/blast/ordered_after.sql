-- These nodes and all that depends on them within their workspace, each with its managed instances if it has any.
WITH RECURSIVE
  reached(id) AS (
    SELECT value FROM json_each(:nodes)
    UNION
    SELECT dependent FROM reached CROSS JOIN _edge ON dependency = reached.id)
SELECT address.text AS address, instance.id, reached.id AS node, in_state
FROM reached CROSS JOIN _node AS node ON node.id = reached.id
LEFT JOIN _instance AS instance ON node.kind = 'resource' AND instance.node = node.id AND deposed = ''
LEFT JOIN address ON address.id = instance.id;
