-- What the plans say of these instances.
SELECT instance.id, instance.node, workspace, address, node.kind, nullif(action, 'no-op') AS action, action_reason, drift,
       previous_address, tainted, instance.create_before_destroy
FROM json_each(:instances) AS wanted
CROSS JOIN _instance AS instance ON instance.id = wanted.value AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node CROSS JOIN _named AS named ON named.id = instance.id;
