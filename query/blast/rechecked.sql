-- The conditions of the nodes that change, and those that read what changes, given as [node, position].
SELECT workspace, address, kind, expression, error_message, file, line
FROM (SELECT condition.* FROM json_each(:nodes) CROSS JOIN _condition AS condition ON condition.node = value
      UNION
      SELECT condition.* FROM json_each(:reading)
      CROSS JOIN _condition AS condition ON condition.node = value ->> 0 AND condition.ordinal = value ->> 1) AS checked
CROSS JOIN _named AS named ON named.id = checked.node
ORDER BY workspace, address, ordinal;
