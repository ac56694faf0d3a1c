-- Each workspace, with each that it depends on.
SELECT name AS dependent, NULL AS dependency, NULL AS kind
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
UNION
SELECT dependent, dependency, kind FROM workspace_edges
WHERE dependent <> dependency AND kind NOT IN (SELECT kind FROM _link_kind WHERE NOT orders)
ORDER BY 1, 2, 3;
