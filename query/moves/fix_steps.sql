-- The steps of each cure, in the order in which to take them, and whether the workspace is run with OpenTofu.
WITH run_with(id, name, uses_opentofu) AS MATERIALIZED (
  SELECT id, name, EXISTS (SELECT 1 FROM _instance AS instance
                           WHERE instance.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
                             AND provider LIKE 'registry.opentofu.org/%')
  FROM workspace
  WHERE (:workspace IS NULL OR name = :workspace) AND EXISTS (SELECT 1 FROM _move_fix AS move_fix WHERE id = workspace.id << 32)
)
SELECT name AS workspace, uses_opentofu, chain, fix_group, action, module, from_address AS "from", to_address AS "to", old_to,
       file, line
FROM run_with CROSS JOIN _move_fix AS move_fix ON move_fix.id = run_with.id << 32
ORDER BY name, step;
