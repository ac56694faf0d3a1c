-- The arguments that tell each misplaced object from its neighbours.
SELECT workspace.name AS workspace, chain, argument.name, has, wanted
FROM workspace CROSS JOIN _move_argument AS argument ON argument.id = workspace.id << 32
WHERE :workspace IS NULL OR workspace.name = :workspace
ORDER BY workspace.name, chain, argument.name;
