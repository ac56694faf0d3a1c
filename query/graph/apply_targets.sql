-- What each apply must target to get round the loops of the :workspace of that name.
SELECT apply, address
FROM workspace CROSS JOIN _apply_target AS target ON target.id = workspace.id << 32
WHERE name = :workspace
ORDER BY apply, ordinal;
