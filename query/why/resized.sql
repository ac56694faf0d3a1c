-- The instances that the plan adds to or takes from the blocks that some arguments read, through locals, variables and
-- outputs. :reads is a JSON array of [the node that is read, the argument].
WITH RECURSIVE
  reached(id, argument) AS (
    SELECT value ->> 0, value ->> 1 FROM json_each(:reads)
    UNION
    SELECT dependency, argument
    FROM reached CROSS JOIN _node AS node ON node.id = reached.id AND kind NOT IN ('resource', 'data', 'module')
    CROSS JOIN _edge ON dependent = reached.id AND implicit)
SELECT instance.id AS instance, text AS address, action, argument
FROM reached CROSS JOIN _instance AS instance ON instance.node = reached.id AND deposed = '' CROSS JOIN address ON address.id = instance.id
WHERE action = 'create' AND text LIKE '%]%'
   OR action_reason IN ('delete_because_count_index', 'delete_because_each_key', 'delete_because_no_module')
ORDER BY action DESC, text;
