-- Every hop of every chain of moves, in :workspace or in all.
SELECT workspace, chain, from_address AS "from", to_address AS "to", status AS verdict, file, line, cloud_id, belongs_at, note, pending
FROM moves
WHERE :workspace IS NULL OR workspace = :workspace
ORDER BY workspace, chain, hop;
