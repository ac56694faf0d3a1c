-- Identifiers whose object has gone, in an argument of the :workspaces that is pasted or under ignore_changes.
WITH span(low, high) AS MATERIALIZED (
  SELECT workspace.id << 32, (workspace.id << 32) + 0xffffffff
  FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
),
held(consumer, argument, key, kept_by) AS (
  SELECT consumer, argument, key, iif(evidence IN ('variable', 'state'), evidence, 'literal')
  FROM span CROSS JOIN _standing_key ON consumer BETWEEN low AND high WHERE kind = 'pasted'
  UNION
  SELECT consumer, path, value, 'ignore_changes'
  FROM span
  CROSS JOIN _flow ON producer BETWEEN low AND high AND kind = 'ignored'
  CROSS JOIN _attribute AS attribute ON instance = consumer AND attribute.deposed = '' AND path = argument AND +role = 'held'
  CROSS JOIN _instance AS instance ON instance.id = consumer AND instance.deposed = ''
  WHERE coalesce(action, '') NOT IN ('replace', 'delete', 'forget')
),
departed AS (
  SELECT consumer, argument, kept_by, producer, value, gone_at, replaced_by, max(former.valid_to)
  FROM held
  CROSS JOIN producer_key_history AS past USING (key)
  CROSS JOIN _former_identifier AS former ON instance = producer AND path = past.attribute AND former.valid_to = past.valid_to
  WHERE NOT EXISTS (SELECT 1 FROM _producer_key WHERE key = held.key)
  GROUP BY consumer, argument, held.key
)
SELECT holder.workspace, holder.address, file, line, argument, value, owner.workspace AS owner_workspace,
       owner.address AS owner, gone_at, replaced_by, kept_by
FROM departed
CROSS JOIN _named AS holder ON holder.id = consumer
CROSS JOIN _named AS owner ON owner.id = producer
CROSS JOIN _instance AS instance ON instance.id = consumer AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node;
