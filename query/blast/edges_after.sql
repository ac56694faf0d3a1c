-- The edges to these nodes from all that depends on them within their workspace.
WITH RECURSIVE
  reached(id) AS (
    SELECT value FROM json_each(:nodes)
    UNION
    SELECT dependent FROM reached CROSS JOIN edge ON dependency = reached.id)
SELECT dependent, dependency,
       EXISTS (SELECT 1 FROM label WHERE label.dependent = edge.dependent AND label.dependency = edge.dependency
                                     AND NOT approximate) AS exact
FROM reached CROSS JOIN edge ON dependency = reached.id;
