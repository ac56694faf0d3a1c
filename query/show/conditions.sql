-- The conditions of the :nodes.
SELECT address, kind, status, expression, error_message, file, line
FROM json_each(:nodes) CROSS JOIN _condition AS condition ON condition.node = value CROSS JOIN _named AS named ON named.id = condition.node
ORDER BY address, ordinal;
