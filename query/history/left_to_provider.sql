-- The top-level attributes of :instance that the provider may set, and its block does not.
SELECT fact.path
FROM _instance AS instance
CROSS JOIN _node AS node ON node.id = instance.node
CROSS JOIN fact_choice AS choice ON choice.type = node.type AND choice.requirement = coalesce(node.requirement, '')
CROSS JOIN fact USING (fact_set)
WHERE instance.id = :instance AND deposed = '' AND fact.role IN ('both', 'computed')
  AND NOT EXISTS (SELECT 1 FROM _argument AS argument
                  WHERE argument.node = node.id AND (argument.name = fact.path OR argument.name GLOB fact.path || '[.[]*'));
