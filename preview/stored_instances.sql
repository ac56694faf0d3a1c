-- The current objects of one workspace that exist, with its data sources.
SELECT instance.id, address.text AS address, previous_address, cloud_id, action, tainted, instance.create_before_destroy,
       requirement, (SELECT settings FROM _setting WHERE _setting.instance = instance.id AND deposed = '') AS settings,
       (SELECT naming_settings FROM _resource WHERE _resource.instance = instance.id) AS naming_settings,
       (SELECT tags FROM _resource WHERE _resource.instance = instance.id) AS tags
FROM _instance AS instance CROSS JOIN address ON address.id = instance.id CROSS JOIN _node AS node ON node.id = instance.node
WHERE instance.id BETWEEN :id AND :id + 0xffffffff AND deposed = '' AND in_state AND NOT importing;
