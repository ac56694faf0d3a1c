-- What tells which workspace of a checkout each stored one is.
SELECT workspace AS name, backend, root, repository, backend_config, var_files, cli_workspace, revision,
       EXISTS (SELECT 1 FROM json_each(inputs) WHERE value = 'source') AS has_source,
       coalesce(kept, 'identifiers') <> 'identifiers' AS has_settings
FROM workspaces ORDER BY workspace;
