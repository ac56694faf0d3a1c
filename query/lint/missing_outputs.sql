-- Outputs that a reader in the :workspaces uses, and that the workspace which it reads does not have, or plans to drop.
WITH span(low, high) AS MATERIALIZED (
  SELECT workspace.id << 32, (workspace.id << 32) + 0xffffffff
  FROM json_each(:warned) CROSS JOIN workspace ON name = value
),
dropped(id) AS MATERIALIZED (
  SELECT DISTINCT id FROM _change
  WHERE EXISTS (SELECT 1 FROM _node WHERE id = _change.id AND kind = 'output')
    AND NOT EXISTS (SELECT 1 FROM _argument WHERE node = id)
    AND EXISTS (SELECT 1 FROM _argument WHERE node BETWEEN id >> 32 << 32 AND id | 0xffffffff)
),
missing(consumer, argument, producer, is_pending) AS (
  SELECT unresolved.consumer, unresolved.argument, state.producer, 0
  FROM span
  CROSS JOIN _unresolved AS unresolved ON unresolved.consumer BETWEEN low AND high
  CROSS JOIN _state_link AS state ON state.consumer = unresolved.consumer
  WHERE reason = 'missing-output'
  UNION ALL
  SELECT consumer, argument, producer, 1
  FROM dropped CROSS JOIN _match ON producer = dropped.id
  WHERE kind IN ('remote_state', 'dependency') AND argument <> '' AND NOT optional
    AND (SELECT name FROM workspace WHERE id = consumer >> 32) IN (SELECT value FROM json_each(:workspaces))
)
SELECT workspace, address, file, line, argument, is_pending,
       (SELECT name FROM workspace WHERE id = producer >> 32) AS producer_workspace
FROM missing
CROSS JOIN _named AS named ON named.id = consumer
CROSS JOIN _state_reader AS reader ON reader.id = consumer
CROSS JOIN _node AS node ON node.id = reader.node;
