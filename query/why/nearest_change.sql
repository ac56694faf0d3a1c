-- The nearest instance that a node waits for and that its plan changes, for where no flow explains a change.
WITH RECURSIVE
  reached(id) AS (
    SELECT dependency FROM _edge WHERE dependent = :node
    UNION
    SELECT dependency FROM reached CROSS JOIN _edge ON dependent = reached.id)
SELECT instance.id
FROM reached CROSS JOIN _node AS node ON node.id = reached.id CROSS JOIN _instance AS instance ON instance.node = node.id AND deposed = ''
WHERE node.id <> :node AND node.cycle IS NULL AND CASE WHEN :trigger
  THEN action IN ('update', 'replace') AND node.module IS (SELECT module FROM _node AS node WHERE id = :node)
  ELSE action IN ('update', 'replace', 'create', 'delete', 'read') END
LIMIT 1;
