-- How one workspace was last ingested.
SELECT export.id, terraform_version, kept,
       EXISTS (SELECT 1 FROM json_each(inputs) WHERE value IN ('plan', 'state')) AS has_state
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32 WHERE name = :name;
