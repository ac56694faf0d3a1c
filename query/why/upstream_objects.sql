-- What has become of some attributes of managed objects, given the values that a reader still has, the JSON array
-- :held. :attributes is a JSON array of [instance, path, the output that it is read through, the guess
-- among the links on the way].
WITH behind(id, path, through, guess) AS (SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3 FROM json_each(:attributes)),
held(value) AS MATERIALIZED (SELECT value FROM json_each(:held))
SELECT behind.id, workspace, address, behind.path AS attribute, through, guess,
       now.value AS value, now.value IN held AS is_held, was.value AS former_value,
       strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(was.valid_to, old.valid_to) / 1000, 'unixepoch') AS changed_at,
       old.cloud_id AS former_id, instance.cloud_id,
       EXISTS (SELECT 1 FROM held WHERE NOT EXISTS (
         SELECT 1 FROM _attribute AS attribute WHERE attribute.value = held.value AND role = 'own' AND role <> 'value')) AS holds_unowned
FROM behind
CROSS JOIN _instance AS instance ON instance.id = behind.id AND instance.deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node AND node.kind = 'resource'
CROSS JOIN _named AS named ON named.id = behind.id
LEFT JOIN _attribute AS now ON now.instance = behind.id AND now.deposed = '' AND now.path = behind.path
LEFT JOIN attribute_history AS was ON was.instance = behind.id AND was.path = behind.path AND was.value IN held
      AND was.value IS NOT now.value AND was.valid_to BETWEEN 1 AND (SELECT time FROM _horizon)
LEFT JOIN instance_history AS old ON old.id = behind.id AND old.deposed = '' AND old.valid_to = (
  SELECT max(valid_to) FROM instance_history WHERE id = behind.id AND deposed = '' AND cloud_id <> instance.cloud_id
                                               AND valid_to BETWEEN 1 AND (SELECT time FROM _horizon))
ORDER BY workspace, address;
