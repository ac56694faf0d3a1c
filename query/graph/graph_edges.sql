-- The edges that leave the given nodes. Links are left out unless the nodes are of :several workspaces.
-- A bare parameter as the condition would make SQLite prepare the statement again for each use.
WITH given(id) AS MATERIALIZED (SELECT value FROM json_each(:nodes))
SELECT dependent, dependency FROM given CROSS JOIN _edge ON dependent = given.id
UNION ALL
SELECT DISTINCT dependent, dependency FROM given CROSS JOIN _remote_edge ON dependent = given.id WHERE :several = 1
UNION ALL
SELECT DISTINCT dependent, dependency FROM given CROSS JOIN _lookup_edge ON dependent = given.id WHERE :several = 1;
