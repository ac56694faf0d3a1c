-- The current and deposed objects of the :instances.
SELECT address, nullif(deposed, '') AS deposed, cloud_id, action, action_reason, previous_address, drift,
       in_state, tainted, importing, provider
FROM json_each(:instances) CROSS JOIN _instance AS instance ON instance.id = value CROSS JOIN _named AS named ON named.id = instance.id
ORDER BY (SELECT text FROM address WHERE id = instance.node), length(address), address, deposed;
