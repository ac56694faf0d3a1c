-- How each of the :nodes is declared.
SELECT address, kind, node.type, file, line, cycle,
       create_before_destroy, prevent_destroy
FROM json_each(:nodes) CROSS JOIN _node AS node ON node.id = value CROSS JOIN _named AS named ON named.id = node.id
ORDER BY address;
