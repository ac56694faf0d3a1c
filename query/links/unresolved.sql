-- What has no single producer, in one :workspace or in all.
SELECT workspace, address, argument, kind, reason, target, candidates AS "candidates:json"
FROM unresolved_links
WHERE :workspace IS NULL OR workspace = (SELECT name FROM workspace WHERE id = :workspace)
ORDER BY 1, 2, 3, target;
