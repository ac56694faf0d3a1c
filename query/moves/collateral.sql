-- The changes that a plan makes only because an object is at the wrong address.
SELECT name AS workspace, chain, address, action
FROM workspace CROSS JOIN _move_collateral AS change ON change.id = workspace.id << 32
WHERE :workspace IS NULL OR name = :workspace
ORDER BY name, address;
