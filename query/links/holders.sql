-- Each place where an instance holds one of the :spellings, the :host with a port, or the tag. One of the :owners may
-- hold the name of another.
WITH held(instance, deposed, path, role, value) AS (
  SELECT instance, deposed, path, role, attribute.value
  FROM (SELECT value AS text FROM json_each(:spellings)) AS spelling
  CROSS JOIN _attribute AS attribute ON attribute.value = spelling.text
  WHERE role <> 'value'
  UNION
  SELECT instance, deposed, path, role, value FROM _attribute AS attribute
  WHERE value BETWEEN :host || ':0' AND :host || '::' AND role <> 'value'
  UNION
  SELECT instance, deposed, path, role, value FROM _attribute AS attribute
  WHERE value = :tag_value AND role <> 'value' AND +role = 'tag' AND substr(path, -length(:tag_step)) = :tag_step
)
SELECT workspace, address, path AS attribute, value, nullif(held.deposed, '') AS deposed, action,
       EXISTS (SELECT 1 FROM _standing_key WHERE consumer = held.instance AND argument = path AND kind = 'pasted') AS pasted,
       (SELECT owner FROM _owner WHERE _owner.id = named.id) AS owner, :term AS term, named.id
FROM held
CROSS JOIN _instance AS instance ON instance.id = held.instance AND instance.deposed = held.deposed
CROSS JOIN _named AS named ON named.id = instance.id
WHERE (+role = 'held' OR +held.instance NOT IN (SELECT value FROM json_each(:owners)))
  -- The provider's merged maps repeat the object's own tags.
  AND NOT EXISTS (
        SELECT 1 FROM (VALUES ('tags_all', 'tags'), ('terraform_labels', 'labels'), ('terraform_labels', 'resource_labels'),
                              ('effective_labels', 'terraform_labels'), ('effective_labels', 'labels')) AS repeats
        CROSS JOIN _attribute AS tag
        WHERE held.path GLOB column1 || '[.[]*' AND tag.instance = held.instance AND tag.deposed = held.deposed
          AND tag.path = column2 || substr(held.path, length(column1) + 1))
ORDER BY 1, 2, 5, 3, 4;
