-- The latest export of each of the :workspaces, a JSON array of names; of all workspaces if it is empty.
SELECT workspace, captured_at, inputs, terraform_version, errored, complete, arguments_checked, arguments_reproduced,
       root, owner, repository, revision,
       (SELECT count(*) FROM _instance WHERE id BETWEEN first AND first + 0xffffffff) AS instances,
       (SELECT count(*) FROM _instance WHERE id BETWEEN first AND first + 0xffffffff
                                         AND action NOT IN ('no-op', 'open')) AS pending
FROM (SELECT name, id << 32 AS first FROM workspace) CROSS JOIN workspaces ON workspace = name
WHERE :workspaces = '[]' OR name IN (SELECT value FROM json_each(:workspaces))
ORDER BY workspace;
