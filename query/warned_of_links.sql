-- Those of the :workspaces that have a warning about a link. A write notes them in unlinked_reader_memo. For an earlier
-- time, or without that note, all of them are given.
SELECT value AS workspace FROM json_each(:workspaces)
WHERE :is_past OR NOT EXISTS (SELECT 1 FROM unlinked_reader_memo WHERE warned NOT NULL)
   OR value IN (SELECT name FROM unlinked_reader_memo CROSS JOIN json_each(warned) AS one CROSS JOIN workspace ON workspace.id = one.value);
