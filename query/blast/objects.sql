-- What is known of these instances' current objects.
SELECT instance.id, instance.node, node.kind, node.type, cloud_id, action, in_state, instance.create_before_destroy,
       prevent_destroy, fact_set.provider NOT NULL AS is_catalogued, coalesce(node.requirement, '') AS requirement,
       coalesce(fits, 1) AS catalogue_fits
FROM json_each(:instances) AS wanted
CROSS JOIN _instance AS instance ON instance.id = wanted.value AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node
LEFT JOIN fact_choice AS choice ON choice.type = node.type AND choice.requirement = coalesce(node.requirement, '')
LEFT JOIN fact_set ON fact_set.id = choice.fact_set;
