-- A few of the :readers, a JSON array of ids, that are not in one of the workspaces named in :outside.
WITH reader AS MATERIALIZED (
  SELECT value AS id FROM json_each(:readers)
  WHERE value >> 32 NOT IN (SELECT workspace.id FROM json_each(:outside) CROSS JOIN workspace ON name = value)
)
SELECT workspace || ':' || address AS name, (SELECT count(*) FROM reader) AS total
FROM (SELECT id FROM reader ORDER BY id LIMIT 3) CROSS JOIN _named USING (id)
ORDER BY workspace, address;
