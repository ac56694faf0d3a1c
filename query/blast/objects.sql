-- What is known of these instances' current objects.
SELECT instance.id, instance.node, node.kind, node.type, cloud_id, action, in_state, instance.create_before_destroy,
       prevent_destroy, fact_set.provider NOT NULL AS is_catalogued
FROM json_each(:instances) AS wanted
CROSS JOIN _instance AS instance ON instance.id = wanted.value AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node
LEFT JOIN fact_set ON fact_set.type = node.type;
