-- The inputs of the named :workspaces, or of all where none is named.
SELECT name AS workspace, inputs
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE workspace.id IN (
    SELECT workspace.id FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
    UNION ALL
    SELECT id FROM workspace WHERE json_array_length(:workspaces) = 0)
ORDER BY name;
