-- The arguments of each block with a for_each in the workspace :name that are that for_each, or may read it.
SELECT argument.node, argument.name, argument.expression, (SELECT text FROM address WHERE id = argument.node) AS address
FROM workspace
CROSS JOIN _argument AS for_each ON for_each.node BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _argument AS argument ON argument.node = for_each.node
WHERE workspace.name = :name AND for_each.name = 'for_each'
  AND (argument.name = 'for_each' OR instr(argument.expression, 'each') > 0);
