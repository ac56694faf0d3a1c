-- For each of the :nodes, the resources, data sources and root outputs of its workspace that wait for it, and itself.
WITH RECURSIVE waiting(origin, id) AS (
  SELECT DISTINCT value, value FROM json_each(:nodes)
  UNION
  SELECT origin, dependent FROM waiting CROSS JOIN edge ON dependency = waiting.id)
SELECT waiting.origin, node.id, text AS address, kind = 'output' AS is_output
FROM waiting CROSS JOIN node ON node.id = waiting.id CROSS JOIN address ON address.id = node.id
WHERE node.kind IN ('resource', 'data') OR (node.kind = 'output' AND node.module IS NULL)
ORDER BY waiting.origin, text;
