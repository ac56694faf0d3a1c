-- The steps of the loops in the order of an apply, in :workspace or in all. Ingest has found them.
SELECT name AS workspace, cycle, address, action, reason, is_dependency, closes, file, line
FROM _apply_step AS step CROSS JOIN workspace ON workspace.id = step.id >> 32
WHERE :workspace IS NULL OR workspace.id = :workspace
ORDER BY name, cycle, ordinal;
