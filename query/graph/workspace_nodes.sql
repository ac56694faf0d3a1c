-- Every node of the named workspaces, or of all where none is named.
SELECT node.id
FROM workspace CROSS JOIN _node AS node ON node.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE workspace.id IN (
  SELECT workspace.id FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
  UNION ALL
  SELECT id FROM workspace WHERE json_array_length(:workspaces) = 0);
