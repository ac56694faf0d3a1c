-- The last instance that had :text as its address or identifier, and until when.
WITH former(id, valid_to) AS (
  SELECT id, valid_to FROM instance_history WHERE cloud_id = :text
  UNION ALL
  SELECT instance, valid_to FROM attribute_history WHERE value = :text AND role <> 'value' AND +role = 'own'
  UNION ALL
  SELECT id, valid_to FROM address CROSS JOIN instance_history USING (id) WHERE text = :text
)
SELECT workspace, address, valid_to
FROM former CROSS JOIN _named USING (id)
WHERE valid_to BETWEEN 1 AND (SELECT time FROM _horizon) AND (:workspace IS NULL OR id >> 32 = :workspace)
ORDER BY valid_to DESC, workspace, address
LIMIT 1;
