-- The arguments of the :nodes.
SELECT address, name, expression, file, line
FROM json_each(:nodes) CROSS JOIN _argument AS argument ON argument.node = value CROSS JOIN _named AS named ON named.id = argument.node
ORDER BY address, file, line, name, ordinal;
