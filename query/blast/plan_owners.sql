-- The workspaces that have most of these objects, each given as [cloud id, address before a move, address].
SELECT workspace.name AS workspace, count(*) AS objects
FROM json_each(:objects) CROSS JOIN _instance AS instance ON cloud_id = value ->> 0
CROSS JOIN address ON address.id = instance.id AND address.text IN (value ->> 1, value ->> 2)
CROSS JOIN workspace ON workspace.id = instance.id >> 32
GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 3;
