-- Each reason for an edge between the :nodes and a node outside them: a dependency if :outward, else a dependent.
WITH subject(id) AS MATERIALIZED (SELECT value FROM json_each(:nodes)),
reason(other, kind, argument, reference, file, line) AS (
  SELECT dependency, kind, argument, reference, file, line FROM subject CROSS JOIN _label ON dependent = id WHERE :outward
  UNION
  SELECT dependency, kind, argument, NULL, NULL, NULL FROM subject CROSS JOIN _remote_edge ON dependent = id
  WHERE :outward
  UNION
  SELECT dependent, kind, argument, reference, file, line
  FROM subject CROSS JOIN _edge AS edge ON edge.dependency = id CROSS JOIN _label USING (dependent, dependency) WHERE NOT :outward
  UNION
  SELECT dependent, kind, argument, NULL, NULL, NULL FROM subject CROSS JOIN _remote_edge ON dependency = id
  WHERE NOT :outward
)
SELECT workspace, address, kind, argument, reference, file, line
FROM reason CROSS JOIN _named AS named ON named.id = other
WHERE +other NOT IN subject
ORDER BY workspace, address, file, line, kind, argument, reference;
