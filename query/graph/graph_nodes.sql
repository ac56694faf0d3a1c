-- The given nodes, with what a plan or a state says of their instances. That count is NULL where neither tells it.
SELECT node.id, named.workspace, named.address, node.kind, node.origin = 'source' AND node.file IS NOT NULL AS in_source, call.text AS module,
       CASE WHEN node.kind IN ('resource', 'data') THEN coalesce(
         nullif((SELECT count(*) FROM instance WHERE instance.node = node.id AND deposed = ''), 0),
         (SELECT 0 FROM export WHERE id = node.id >> 32 << 32 AND inputs LIKE '%plan%' AND complete AND NOT errored))
       END AS instances,
       (SELECT action FROM instance WHERE instance.node = node.id AND deposed = '' AND action <> 'no-op'
        ORDER BY CASE action WHEN 'replace' THEN 0 WHEN 'delete' THEN 1 WHEN 'create' THEN 2 ELSE 3 END, action
        LIMIT 1) AS action
FROM json_each(:nodes) AS given CROSS JOIN node ON node.id = given.value CROSS JOIN named ON named.id = node.id
LEFT JOIN address AS call ON call.id = node.module
ORDER BY named.workspace, named.address;
