-- The instances of other workspaces behind a path of a data source, with the signs that they have changed since
-- :consumer took its value.
WITH RECURSIVE
  behind(id, path, output) AS (
    SELECT :reader, :path, NULL
    UNION
    SELECT link.producer,
           link.attribute || iif(link.kind = 'remote_state', substr(path, length(link.argument) + 1), ''),
           coalesce(output, iif(link.kind = 'remote_state', link.producer, link.consumer))
    FROM behind CROSS JOIN _link AS link ON link.consumer = behind.id
    WHERE link.kind <> 'pasted' AND length(path) < 1000
      AND (instr(replace(path, '[', '.') || '.', replace(link.argument, '[', '.') || '.') = 1 OR path = ''
           OR instr(replace(link.argument, '[', '.'), replace(path, '[', '.') || '.') = 1)
    UNION
    SELECT producer, attribute, output
    FROM behind CROSS JOIN _flow AS flow ON flow.consumer = behind.id
    WHERE kind IN ('output', 'wide')
      AND (instr(replace(path, '[', '.') || '.', replace(argument, '[', '.') || '.') = 1 OR path = ''
           OR instr(replace(argument, '[', '.'), replace(path, '[', '.') || '.') = 1)),
  held(value) AS MATERIALIZED (
    SELECT value FROM _attribute AS attribute WHERE instance = :consumer AND deposed = '' AND role <> 'own'
                                  AND instr(replace(path, '[', '.') || '.', :argument || '.') = 1)
SELECT behind.id, workspace, address, behind.path AS attribute, (SELECT text FROM address WHERE id = output) AS through,
       now.value AS value, now.value IN held AS is_held, was.value AS former,
       strftime('%Y-%m-%dT%H:%M:%SZ', coalesce(was.valid_to, old.valid_to) / 1000, 'unixepoch') AS changed_at,
       old.cloud_id AS former_id, instance.cloud_id,
       EXISTS (SELECT 1 FROM held WHERE NOT EXISTS (
         SELECT 1 FROM _attribute AS attribute WHERE attribute.value = held.value AND role = 'own' AND role <> 'value')) AS holds_stray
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
WHERE behind.id >> 32 <> :consumer >> 32
ORDER BY workspace, address;
