-- The instances that :identifier identifies best, where it has one owner at most. A managed object comes before a data
-- source that reads it, a current one before a deposed one, and its owner before one that borrows the id.
WITH identified(id, deposed, weight) AS (
  SELECT instance, deposed, 2 FROM _attribute WHERE value = :identifier AND role <> 'value' AND +role = 'own'
  UNION
  SELECT id, deposed, 1 FROM _instance AS instance WHERE cloud_id = :identifier
),
candidate AS MATERIALIZED (
  SELECT instance.id, instance.node, instance.deposed,
         8 * (node.kind = 'resource') + 4 * (instance.deposed = '') + sum(weight) AS score
  FROM identified CROSS JOIN _instance AS instance USING (id, deposed) CROSS JOIN _node AS node ON node.id = instance.node
  WHERE :workspace IS NULL OR identified.id >> 32 = :workspace
  GROUP BY instance.id, instance.deposed
),
best AS MATERIALIZED (
  SELECT id, node, min(deposed) AS deposed FROM candidate WHERE score = (SELECT max(score) FROM candidate) GROUP BY id
)
SELECT workspace, address, best.id, node, deposed
FROM best CROSS JOIN _named USING (id)
-- A bucket's versioning has the bucket's id, and depends on the bucket.
WHERE NOT EXISTS (SELECT 1 FROM _edge WHERE dependent = best.node AND +dependency IN (SELECT node FROM best)
                  AND NOT EXISTS (SELECT 1 FROM _node AS node WHERE id = best.node AND cycle IS NOT NULL))
ORDER BY workspace, address;
