-- Those of these workspaces that have no source. A real plan answers for the proposed one.
SELECT name
FROM json_each(:names)
CROSS JOIN workspace ON name = value
CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE inputs NOT LIKE '%source%' AND workspace.id IS NOT :proposed;
