-- The remote-state readers of the named workspaces, or of all where none is named, that lead to no workspace.
-- Release 1.0.0 stored only a warning for a reader that had no instance.
SELECT node.id, name AS workspace, (SELECT text FROM address WHERE id = node.id) AS address
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
CROSS JOIN _node AS node ON node.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE workspace.id IN (
    SELECT workspace.id FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
    UNION ALL
    SELECT id FROM workspace WHERE json_array_length(:workspaces) = 0)
  AND (node.type IN ('terraform_remote_state', 'tfe_outputs') OR node.kind = 'dependency')
  AND (EXISTS (SELECT 1 FROM _state_reader AS reader WHERE reader.node = node.id
                 AND NOT EXISTS (SELECT 1 FROM _state_link WHERE consumer = reader.id))
       OR EXISTS (SELECT 1 FROM _warning WHERE id = export.id AND code = 'unread-state')
         AND NOT EXISTS (SELECT 1 FROM _state_reader AS reader WHERE reader.node = node.id))
ORDER BY 2, 3;
