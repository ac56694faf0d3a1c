-- What the plan changes in the :instances, and in those of the :nodes that are outputs.
SELECT address, change.path, unknown, forces_replacement
FROM (SELECT value FROM json_each(:instances)
      UNION
      SELECT value FROM json_each(:nodes) CROSS JOIN _node AS node ON node.id = value WHERE kind = 'output')
CROSS JOIN _change AS change ON change.id = value
CROSS JOIN _named AS named ON named.id = change.id
ORDER BY address, change.path;
