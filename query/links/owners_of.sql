-- The managed objects that have one of the :spellings as their own identifier or as their Name tag, or that have the
-- tag. An endpoint is the :host with a port. Azure's ids have keys in lower case, as its alerts give them.
WITH sign(instance, deposed, path, value) AS (
  SELECT instance, deposed, path, attribute.value
  FROM (SELECT value AS text FROM json_each(:spellings)) AS spelling
  CROSS JOIN _attribute AS attribute ON attribute.value = spelling.text
  WHERE role <> 'value' AND (+role = 'own' OR +path = 'tags.Name')
  UNION ALL
  SELECT instance, deposed, path, value FROM _attribute AS attribute
  WHERE value BETWEEN :host || ':0' AND :host || '::' AND role <> 'value' AND +role = 'own'
  UNION ALL
  SELECT instance, deposed, path, value
  FROM _producer_key CROSS JOIN _attribute AS attribute ON instance = producer AND deposed = '' AND path = _producer_key.attribute
  WHERE key = lower(:term) AND +role = 'own'
  UNION ALL
  SELECT instance, deposed, path, value FROM _attribute AS attribute
  WHERE value = :tag_value AND role <> 'value' AND +role = 'tag' AND substr(path, -length(:tag_step)) = :tag_step
),
best AS (
  SELECT instance, deposed, path, value,
         min(CASE WHEN path = 'id' THEN '1' WHEN path = 'arn' THEN '2'
                  WHEN path GLOB 'effective_labels*' THEN '~' ELSE path END)  -- which repeats `labels`
  FROM sign GROUP BY instance, deposed
)
SELECT workspace, address, path AS attribute, value, nullif(best.deposed, '') AS deposed, action,
       in_state, instance.id, instance.node, (SELECT owner FROM _owner WHERE _owner.id = named.id) AS owner, :term AS term,
       -- Not one of its addresses or parts, nor a tag that others may have.
       (path IN (SELECT value FROM json_each(:identity_paths)) OR path IN ('identifier', 'bucket') OR path LIKE '%name')
         AND :tag_value IS NULL AS is_identity
FROM best
CROSS JOIN _instance AS instance ON instance.id = best.instance AND instance.deposed = best.deposed
CROSS JOIN _node AS node ON node.id = instance.node AND node.kind = 'resource'
CROSS JOIN _named AS named ON named.id = instance.id
ORDER BY 1, 2, 5;
