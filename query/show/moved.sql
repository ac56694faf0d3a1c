-- Every hop of each chain of moves in :workspace that touches the :nodes or the :instances.
WITH subject(address) AS MATERIALIZED (
  SELECT text FROM (SELECT value FROM json_each(:nodes) UNION SELECT value FROM json_each(:instances))
  CROSS JOIN address ON id = value
)
SELECT chain, hop, from_address, to_address, status, file, line
FROM _move
WHERE id = :workspace << 32
  AND chain IN (SELECT chain FROM _move WHERE id = :workspace << 32 AND (from_address IN subject OR to_address IN subject))
ORDER BY chain, hop;
