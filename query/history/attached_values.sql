-- What the objects of the same workspace that held the id of :instance had at :time. That is each identifier, as a
-- `value`, and each attribute that only the provider sets and had left without one, as a `path`.
WITH attached(instance) AS (
  SELECT DISTINCT instance FROM attribute_history
  WHERE value = :cloud_id AND role <> 'value' AND instance <> :instance
    AND instance BETWEEN :instance >> 32 << 32 AND :instance | 0xffffffff
    AND valid_from <= :time AND valid_to NOT BETWEEN 1 AND :time
), had AS (
  SELECT instance, path, value FROM attached CROSS JOIN attribute_history USING (instance)
  WHERE valid_from <= :time AND valid_to NOT BETWEEN 1 AND :time AND role IN ('own', 'held')
)
SELECT value, NULL AS path FROM had WHERE value <> :cloud_id
UNION
SELECT NULL, fact.path
FROM attached CROSS JOIN _instance AS instance ON instance.id = attached.instance
CROSS JOIN _node AS node ON node.id = instance.node
CROSS JOIN fact_choice AS choice ON choice.type = node.type AND choice.requirement = coalesce(node.requirement, '')
CROSS JOIN fact USING (fact_set)
WHERE fact.role = 'computed' AND (attached.instance, fact.path) NOT IN (SELECT instance, path FROM had);
