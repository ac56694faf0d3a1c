-- The instances that the plan adds to or takes from the blocks that some arguments of a node read, through locals,
-- variables and outputs.
WITH RECURSIVE
  reached(id, argument) AS (
    SELECT dependency, value FROM json_each(:arguments) CROSS JOIN _label ON dependent = :node
    WHERE kind = value OR kind = 'reference' AND instr(replace(argument, '[', '.') || '.', value || '.') = 1
    UNION
    SELECT dependency, argument
    FROM reached CROSS JOIN _node AS node ON node.id = reached.id AND kind NOT IN ('resource', 'data', 'module')
    CROSS JOIN _edge ON dependent = reached.id AND implicit)
SELECT instance.id, text AS address, action, argument
FROM reached CROSS JOIN _instance AS instance ON instance.node = reached.id AND deposed = '' CROSS JOIN address ON address.id = instance.id
WHERE action = 'create' AND text LIKE '%]%'
   OR action_reason IN ('delete_because_count_index', 'delete_because_each_key', 'delete_because_no_module')
ORDER BY action DESC, text;
