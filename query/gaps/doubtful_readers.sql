-- The readers of the states of the named :workspaces, where the reader's own workspace lacks its source or has a
-- warning, or the reader has no instance. Any other is known to use just the outputs that it is linked to.
SELECT DISTINCT reader.consumer AS id, (SELECT name FROM workspace WHERE id = reader.consumer >> 32) AS workspace
FROM workspace
CROSS JOIN _producer_key AS state ON producer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _consumer_key AS reader USING (key, output)
CROSS JOIN _export AS export ON export.id = reader.consumer >> 32 << 32
WHERE name IN (SELECT value FROM json_each(:workspaces)) AND state.attribute = ''
  AND (inputs NOT LIKE '%source%' OR (SELECT is_unread FROM _read_location AS own WHERE own.reader = reader.consumer)
       OR EXISTS (SELECT 1 FROM _warning WHERE id = export.id))
  AND EXISTS (SELECT 1 FROM _state_link AS link WHERE link.consumer = reader.consumer AND link.producer >> 32 = workspace.id);
