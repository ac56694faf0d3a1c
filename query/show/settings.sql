-- The arguments of the :nodes.
SELECT address, name, expression, file, line
FROM json_each(:nodes) CROSS JOIN argument ON argument.node = value CROSS JOIN named ON named.id = argument.node
ORDER BY address, file, line, name, ordinal;
