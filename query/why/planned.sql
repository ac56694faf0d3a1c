-- What the plans say of these instances.
SELECT instance.id, instance.node, workspace, address, nullif(action, 'no-op') AS action, drift, previous_address,
       coalesce(action_reason, iif(tainted, 'replace_because_tainted', NULL)) AS reason_word,
       node.kind <> 'resource' AS is_data, instance.create_before_destroy AS creates_first
FROM json_each(:instances) AS wanted
CROSS JOIN _instance AS instance ON instance.id = wanted.value AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node CROSS JOIN _named AS named ON named.id = instance.id
UNION ALL  -- A dependency or a variable that passes on another workspace's output is like a data source.
SELECT node.id, node.id, workspace, address, NULL, NULL, NULL, NULL, 1, 0
FROM json_each(:instances) AS wanted
CROSS JOIN _node AS node ON node.id = wanted.value CROSS JOIN _named AS named ON named.id = node.id
WHERE node.kind = 'dependency' OR node.kind = 'variable' AND EXISTS (SELECT 1 FROM _equal_output WHERE consumer = node.id);
