-- The latest export of each of the :workspaces, a JSON array of names; of all workspaces if it is null.
SELECT workspace, captured_at, inputs, errored, complete
FROM (SELECT name FROM workspace WHERE :workspaces IS NULL UNION SELECT value FROM json_each(:workspaces))
CROSS JOIN _latest_export ON workspace = name
ORDER BY workspace;
