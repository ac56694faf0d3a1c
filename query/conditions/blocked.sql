-- The resources, data sources and root outputs of its workspace that wait for :node, and that node itself.
WITH RECURSIVE waiting(id) AS (
  SELECT :node
  UNION
  SELECT dependent FROM waiting CROSS JOIN _edge ON dependency = waiting.id)
SELECT node.id, text AS address, kind = 'output' AS is_output
FROM waiting CROSS JOIN _node AS node ON node.id = waiting.id CROSS JOIN address ON address.id = node.id
WHERE node.kind IN ('resource', 'data') OR (node.kind = 'output' AND node.module IS NULL)
ORDER BY is_output, text;
