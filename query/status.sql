-- The latest export of each of the :workspaces, a JSON array of names; of all workspaces if it is empty.
SELECT workspace, captured_at, inputs AS "inputs:json", terraform_version,
       errored AS "errored:bool", complete AS "complete:bool",
       (SELECT count(*) FROM _instance WHERE id BETWEEN first AND first + 0xffffffff) AS instances,
       (SELECT count(*) FROM _instance WHERE id BETWEEN first AND first + 0xffffffff AND action <> 'no-op') AS pending,
       (SELECT json_group_array(json_object('code', code, 'message', message))
        FROM (SELECT code, message FROM _warning WHERE id = first
              UNION
              SELECT code, message FROM _link_warning WHERE consumer BETWEEN first AND first + 0xffffffff
              ORDER BY code, message)) AS "warnings:json"
FROM (SELECT name, id << 32 AS first FROM workspace) CROSS JOIN workspaces ON workspace = name
WHERE :workspaces = '[]' OR name IN (SELECT value FROM json_each(:workspaces))
ORDER BY workspace;
