-- Of the named workspaces, or of all where none is named, those whose inputs can leave an edge out.
SELECT name AS workspace
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE workspace.id IN (
    SELECT workspace.id FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
    UNION ALL
    SELECT id FROM workspace WHERE json_array_length(:workspaces) = 0)
  AND NOT (inputs LIKE '%dot%' AND NOT EXISTS (
    SELECT 1 FROM _warning WHERE id = export.id AND code IN ('partial-graph', 'stale-graph')))
  AND NOT (inputs LIKE '%source%' AND NOT EXISTS (
    SELECT 1 FROM _warning
    WHERE id = export.id AND code IN ('source-error', 'source-mismatch', 'module-not-installed', 'unresolved-reference')))
ORDER BY name;
