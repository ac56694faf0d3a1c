-- Those of the named :workspaces, or of all where none is named, whose order of apply is in doubt. Beside the doubts of
-- ingest, there are two cases in which it never looked: a saved plan without its JSON, and an export from format 1,
-- which has no `kept`.
SELECT workspace, doubt
FROM (
  SELECT name AS workspace,
         CASE WHEN inputs NOT LIKE '%plan%'
              THEN (SELECT 'no_actions' FROM _warning WHERE id = export.id AND code = 'no-actions')
              WHEN kept IS NULL
              THEN (SELECT 'format_1' FROM _instance
                    WHERE id BETWEEN export.id AND export.id + 0xffffffff AND action IN ('delete', 'replace', 'forget'))
              ELSE (SELECT doubt FROM _apply_doubt WHERE id = export.id) END AS doubt
  FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
  WHERE json_array_length(:workspaces) = 0 OR name IN (SELECT value FROM json_each(:workspaces)))
WHERE doubt IS NOT NULL
ORDER BY workspace;
