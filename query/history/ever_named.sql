-- The intervals of managed objects that :text has named: as their address, a block or module that they were in, their id
-- or another of their identifiers.
WITH named_so(id, valid_to, by_address) AS (
  SELECT past.id, past.valid_to, 1
  FROM address INDEXED BY address_by_text
  CROSS JOIN instance_history AS past ON past.id = address.id OR past.node = address.id
  WHERE text BETWEEN :text AND :text || '\' AND substr(text, length(:text) + 1, 1) IN ('', '.', '[')
  UNION
  SELECT id, valid_to, 0 FROM instance_history WHERE cloud_id = :text
  UNION
  SELECT past.id, past.valid_to, 0
  FROM attribute_history AS own
  CROSS JOIN instance_history AS past ON past.id = own.instance AND past.valid_from <= own.valid_from
                                     AND (past.valid_to = 0 OR past.valid_to > own.valid_from)
  WHERE value = :text AND role <> 'value' AND +role = 'own' AND own.deposed = ''
)
SELECT workspace.name AS workspace, workspace.id AS workspace_id, past.id, past.valid_from, by_address
FROM named_so
CROSS JOIN instance_history AS past USING (id, valid_to)
CROSS JOIN workspace ON workspace.id = past.id >> 32
WHERE past.in_state AND past.deposed = '' AND past.valid_from <= (SELECT time FROM _horizon)
  AND (:workspace IS NULL OR workspace.name = :workspace)
  AND EXISTS (SELECT 1 FROM node_history WHERE id = past.node AND kind = 'resource')
ORDER BY workspace.name;
