-- The instances that :identifier identifies best, where it has one owner at most. A managed object comes before a data
-- source that reads it, a current one before a deposed one, and its owner before one that borrows the id.
WITH sign(id, deposed, weight) AS (
  SELECT instance, deposed, 2 FROM attribute WHERE value = :identifier AND role <> 'value' AND +role = 'own'
  UNION
  SELECT id, deposed, 1 FROM instance WHERE cloud_id = :identifier
),
candidate AS MATERIALIZED (
  SELECT instance.id, instance.node, instance.deposed,
         8 * (node.kind = 'resource') + 4 * (instance.deposed = '') + sum(weight) AS score
  FROM sign CROSS JOIN instance USING (id, deposed) CROSS JOIN node ON node.id = instance.node
  WHERE :workspace IS NULL OR sign.id >> 32 = :workspace
  GROUP BY instance.id, instance.deposed
),
best AS MATERIALIZED (
  SELECT id, node, min(deposed) AS deposed FROM candidate WHERE score = (SELECT max(score) FROM candidate) GROUP BY id
)
SELECT workspace, address, best.id, node, deposed
FROM best CROSS JOIN named USING (id)
-- A bucket's versioning has the bucket's id, and depends on the bucket.
WHERE NOT EXISTS (SELECT 1 FROM edge WHERE dependent = best.node AND +dependency IN (SELECT node FROM best)
                  AND NOT EXISTS (SELECT 1 FROM node WHERE id = best.node AND cycle IS NOT NULL))
ORDER BY workspace, address;
