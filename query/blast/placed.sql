-- The managed objects of the :types whose :attribute has the :text in it, in any letter case; or else the :instances.
-- An object has a row with no `value` if it may have that attribute, and the store kept less than it :needs to tell.
WITH object AS (
  SELECT instance.* FROM json_each(:instances) CROSS JOIN _instance AS instance ON instance.id = value
  UNION ALL
  SELECT instance.* FROM _node AS node CROSS JOIN _instance AS instance ON instance.node = node.id
  WHERE node.kind = 'resource' AND EXISTS (SELECT 1 FROM json_each(:types) AS pattern WHERE node.type GLOB pattern.value)),
valued AS (
  SELECT id, node, cloud_id,
         iif(:attribute = 'id', cloud_id, coalesce(
           (SELECT value FROM _attribute WHERE instance = object.id AND deposed = '' AND path = :attribute),
           (SELECT settings ->> ('$.' || :attribute) FROM _setting WHERE instance = object.id AND deposed = ''))) AS value
  FROM object WHERE deposed = '' AND in_state)
SELECT valued.id, workspace, address, node.type, cloud_id, value
FROM valued CROSS JOIN _named AS named ON named.id = valued.id CROSS JOIN _node AS node ON node.id = valued.node
WHERE instr(lower(value), :text)
   OR value IS NULL AND :needs NOT NULL
      AND coalesce((SELECT kept FROM _export WHERE id = valued.id >> 32 << 32), '') NOT IN ('values', :needs);
