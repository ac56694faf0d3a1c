-- The edges to these nodes from all that depends on them within their workspace.
WITH RECURSIVE
  reached(id) AS (
    SELECT value FROM json_each(:nodes)
    UNION
    SELECT dependent FROM reached CROSS JOIN _edge AS edge ON dependency = reached.id)
SELECT dependent, dependency,
       EXISTS (SELECT 1 FROM _label AS label WHERE label.dependent = edge.dependent AND label.dependency = edge.dependency
                                     AND NOT approximate) AS exact
FROM reached CROSS JOIN _edge AS edge ON dependency = reached.id;
