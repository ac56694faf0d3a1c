-- The addresses of these nodes and instances.
SELECT text
FROM (SELECT value FROM json_each(:nodes) UNION SELECT value FROM json_each(:instances))
CROSS JOIN address ON address.id = value;
