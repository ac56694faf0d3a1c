-- The root outputs of the named :workspaces, with where each workspace's state is, if that is known.
SELECT DISTINCT name AS workspace, export.backend, producer AS node, output
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
CROSS JOIN _producer_key ON producer BETWEEN export.id AND export.id + 0xffffffff
WHERE name IN (SELECT value FROM json_each(:workspaces)) AND output NOT IN ('', '*', '=');
