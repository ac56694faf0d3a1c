-- The attributes that these instances had at :time.
SELECT instance, attribute.path, attribute.value, role
FROM json_each(:instances) AS asked
CROSS JOIN attribute_history AS attribute ON instance = asked.value
WHERE deposed = '' AND valid_from <= :time AND valid_to NOT BETWEEN 1 AND :time
ORDER BY 1, 2, 3;
