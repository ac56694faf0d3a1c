-- The conditions of the :nodes, and those that failed in what they wait for; of every node if :nodes is null.
WITH RECURSIVE needed(id) AS (
  SELECT value FROM json_each(:nodes)
  UNION
  SELECT dependency FROM needed CROSS JOIN _edge ON dependent = needed.id),
chosen AS (
  SELECT condition.* FROM needed CROSS JOIN _condition AS condition ON node = needed.id
  WHERE status IN ('fail', 'error', 'ambiguous') OR node IN (SELECT value FROM json_each(:nodes))
  UNION ALL
  SELECT * FROM _condition AS condition WHERE :nodes IS NULL)
SELECT workspace, address, chosen.kind, expression, error_message, status, decided, chosen.file, chosen.line, note,
       node.kind <> 'check' AS fails_run, node.id
FROM chosen CROSS JOIN _node AS node ON node.id = chosen.node CROSS JOIN _named AS named ON named.id = node.id
WHERE json_array_length(:statuses) = 0 OR EXISTS (SELECT 1 FROM json_each(:statuses) WHERE value IS status)
ORDER BY workspace, chosen.file, chosen.line, address, ordinal;
