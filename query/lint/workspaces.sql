-- The workspace with the id :workspace, or all if that is null.
SELECT name AS workspace, inputs LIKE '%source%' AS has_source
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE workspace.id BETWEEN coalesce(:workspace, 0) AND coalesce(:workspace, 0x7fffffff)
ORDER BY name;
