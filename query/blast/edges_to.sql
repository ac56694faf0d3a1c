-- The edges to these nodes.
SELECT dependent, dependency,
       EXISTS (SELECT 1 FROM _label AS label
               WHERE label.dependent = edge.dependent AND label.dependency = edge.dependency AND NOT approximate) AS exact
FROM json_each(:nodes) CROSS JOIN _edge AS edge ON dependency = value;
