-- Every hop of every chain of moves, in :workspace or in all.
SELECT workspace, chain, from_address, to_address, status, file, line, cloud_id, belongs_at, note, pending
FROM moves
WHERE :workspace IS NULL OR workspace = :workspace
ORDER BY workspace, chain, hop;
