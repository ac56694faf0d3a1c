-- The values that are kept of the :instances.
SELECT address, nullif(deposed, '') AS deposed, attribute.path, attribute.value, role
FROM json_each(:instances) AS wanted
CROSS JOIN _attribute AS attribute ON attribute.instance = wanted.value
CROSS JOIN _named AS named ON named.id = attribute.instance
ORDER BY address, deposed, attribute.path;
