-- The intervals for which the state of :workspace had a managed object at an address, among those that began or ended
-- after :since, or are at one of the :addresses. That leaves out objects that are only planned, and data sources.
SELECT address.text AS address, past.cloud_id, past.action, past.previous_address, past.valid_from AS "from",
       iif(past.valid_to BETWEEN 1 AND horizon.time, past.valid_to, NULL) AS until, past.id
FROM _horizon AS horizon
CROSS JOIN instance_history AS past
CROSS JOIN address ON address.id = past.id
WHERE past.id BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
  AND past.in_state AND past.deposed = '' AND past.valid_from <= horizon.time
  AND (past.valid_from > :since OR past.valid_to BETWEEN :since + 1 AND horizon.time
       OR +past.id IN (SELECT value FROM json_each(:addresses)))
  AND EXISTS (SELECT 1 FROM node_history WHERE id = past.node AND kind = 'resource')
ORDER BY past.valid_from, address.text;
