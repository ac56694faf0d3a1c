-- The managed instances of these nodes, and of all that depends on them within their workspace.
WITH RECURSIVE
  reached(id) AS (
    SELECT value FROM json_each(:nodes)
    UNION
    SELECT dependent FROM reached CROSS JOIN _edge ON dependency = reached.id)
SELECT address.text AS address, instance.id, instance.node, in_state
FROM reached CROSS JOIN _node AS node ON node.id = reached.id
CROSS JOIN _instance AS instance ON instance.node = node.id AND deposed = ''
CROSS JOIN address ON address.id = instance.id
WHERE node.kind = 'resource';
