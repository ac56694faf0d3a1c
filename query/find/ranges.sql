-- The address ranges of every subnet and network, by the :rules of address_ranges.tsv. An object of which the store has
-- no values to tell that has one row with no `value`.
WITH rule(match, type, path) AS MATERIALIZED (SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(:rules)),
object AS MATERIALIZED (
  SELECT instance.id, match, path
  FROM _node AS node CROSS JOIN rule USING (type)
  CROSS JOIN _instance AS instance ON instance.node = node.id AND deposed = ''
  WHERE node.kind = 'resource' AND node.type IN (SELECT type FROM rule) AND in_state),
known(id, match, path, value) AS MATERIALIZED (
  SELECT object.id, match, substr(part.fullkey, 3), part.atom
  FROM object CROSS JOIN _setting ON instance = object.id AND deposed = ''
  CROSS JOIN json_tree(settings, '$.' || object.path) AS part WHERE part.atom LIKE '%/%'
  UNION
  SELECT id, match, attribute.path, value
  FROM object CROSS JOIN _attribute AS attribute ON instance = id AND deposed = ''
  WHERE attribute.path BETWEEN object.path AND object.path || '\' AND value LIKE '%/%')
SELECT workspace, address, replace(path, '"', '') AS attribute, value, match, NULL AS term, NULL AS gone_at,
       (SELECT owner FROM _owner WHERE _owner.id = named.id) AS owner
FROM (SELECT * FROM known
      UNION
      SELECT id, match, NULL, NULL FROM object
      WHERE id NOT IN (SELECT id FROM known) AND NOT EXISTS (SELECT 1 FROM _setting WHERE instance = object.id))
CROSS JOIN _named AS named USING (id)
GROUP BY 1, 2, 3
ORDER BY 1, 2, 3;
