-- What has no single producer, in the workspaces whose ids run from :low to :high.
SELECT workspace, address, argument, kind, reason, target, candidates AS "candidates:json"
FROM workspace CROSS JOIN unresolved_links ON workspace = workspace.name
WHERE workspace.id BETWEEN :low >> 32 AND :high >> 32
ORDER BY 1, 2, 3, target;
