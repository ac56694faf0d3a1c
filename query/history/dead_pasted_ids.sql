-- The pasted ids that a block still holds, and that no object has any more. Each of the :owners is a pair of an instance
-- and an earlier time, and only the ids that it had then are looked for.
SELECT DISTINCT past.producer AS owner, held.consumer >> 32 AS workspace,
       (SELECT text FROM address WHERE id = coalesce(
          (SELECT node FROM _instance WHERE id = held.consumer AND deposed = ''), held.consumer)) AS address,
       past.key AS identifier
FROM json_each(:owners) AS asked
CROSS JOIN producer_key_history AS past
  ON past.producer = asked.value ->> 0 AND past.valid_from <= asked.value ->> 1 AND past.valid_to > asked.value ->> 1
CROSS JOIN _standing_key AS held ON held.key = past.key AND held.output = past.output
WHERE +held.kind = 'pasted' AND NOT EXISTS (SELECT 1 FROM _producer_key AS now WHERE now.key = past.key)
ORDER BY identifier;
