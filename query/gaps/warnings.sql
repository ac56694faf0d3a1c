-- The stored warnings of the named :workspaces, or of all where none is named. Unless :codes is null, only those.
SELECT name AS workspace, code, message
FROM (SELECT * FROM _warning WHERE json_array_length(:workspaces) = 0
      UNION ALL
      SELECT * FROM _warning
      WHERE id IN (SELECT workspace.id << 32 FROM json_each(:workspaces) CROSS JOIN workspace ON name = value)) AS warning
CROSS JOIN workspace ON workspace.id = warning.id >> 32
WHERE :codes IS NULL OR code IN (SELECT value FROM json_each(:codes))
ORDER BY 1, 2, 3;
