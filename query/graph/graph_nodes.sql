-- The given nodes, with what a plan or a state says of their instances: how many there are (NULL where neither tells),
-- the gravest action that is planned for one, and how many get that action.
WITH described AS MATERIALIZED (
  SELECT node.id, node.kind, node.module, node.origin = 'source' AND node.file IS NOT NULL AS in_source,
         CASE WHEN node.type IS NOT NULL THEN (
           SELECT action FROM _instance AS instance WHERE instance.node = node.id AND deposed = '' AND action NOT IN ('no-op', 'open')
           ORDER BY CASE action WHEN 'replace' THEN 0 WHEN 'delete' THEN 1 WHEN 'create' THEN 2 ELSE 3 END, action
           LIMIT 1) END AS gravest
  FROM json_each(:nodes) AS given CROSS JOIN _node AS node ON node.id = given.value)
SELECT described.id, named.workspace, named.address, kind, in_source,
       (SELECT text FROM address WHERE id = module) AS module,
       CASE WHEN kind IN ('resource', 'data') THEN coalesce(
         nullif((SELECT count(*) FROM _instance AS instance WHERE node = described.id AND deposed = ''), 0),
         (SELECT 0 FROM _export WHERE id = described.id >> 32 << 32 AND inputs LIKE '%plan%' AND complete AND NOT errored))
       END AS instances,
       gravest AS action,
       iif(gravest IS NULL, 0,
           (SELECT count(*) FROM _instance AS instance WHERE node = described.id AND deposed = '' AND action = gravest)) AS acted_on
FROM described CROSS JOIN _named AS named ON named.id = described.id
ORDER BY named.workspace, named.address;
