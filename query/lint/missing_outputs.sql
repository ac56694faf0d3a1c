-- Outputs that a reader in the :workspaces uses, and that the workspace which it reads does not have, or plans to drop.
WITH span(low, high) AS MATERIALIZED (
  SELECT workspace.id << 32, (workspace.id << 32) + 0xffffffff
  FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
),
missing(consumer, argument, producer, is_pending) AS (
  SELECT unresolved.consumer, unresolved.argument, state.producer, 0
  FROM span
  CROSS JOIN _unresolved AS unresolved ON unresolved.consumer BETWEEN low AND high
  CROSS JOIN _state_link AS state ON state.consumer = unresolved.consumer
  WHERE reason = 'missing-output'
  UNION ALL
  SELECT consumer, argument, producer, 1
  FROM span CROSS JOIN _match ON consumer BETWEEN low AND high
  WHERE kind IN ('remote_state', 'dependency')
    AND EXISTS (SELECT 1 FROM _change WHERE id = producer)
    AND NOT EXISTS (SELECT 1 FROM _argument WHERE node = producer)
    AND EXISTS (SELECT 1 FROM _argument WHERE node BETWEEN producer >> 32 << 32 AND producer | 0xffffffff)
    AND argument <> '' AND NOT optional
)
SELECT workspace, address, file, line, argument, is_pending,
       (SELECT name FROM workspace WHERE id = producer >> 32) AS producer_workspace
FROM missing
CROSS JOIN _named AS named ON named.id = consumer
CROSS JOIN _state_reader AS reader ON reader.id = consumer
CROSS JOIN _node AS node ON node.id = reader.node;
