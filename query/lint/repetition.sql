-- The arguments in the workspace :name that are a for_each, or may read one.
SELECT node, argument.name, expression, (SELECT text FROM address WHERE id = node) AS address
FROM workspace CROSS JOIN _argument AS argument ON node BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE workspace.name = :name AND (argument.name = 'for_each' OR instr(expression, 'each') > 0);
