-- The given nodes, and all that they depend on inside their workspace.
WITH RECURSIVE needed(id) AS (
  SELECT value FROM json_each(:nodes)
  UNION
  SELECT dependency FROM needed CROSS JOIN _edge ON dependent = needed.id)
SELECT id FROM needed;
