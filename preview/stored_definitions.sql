-- What tells which workspace of a checkout each stored one is.
SELECT workspace.name, workspace.backend, root, repository, backend_config, var_files, cli_workspace,
       (SELECT revision FROM capture WHERE capture.workspace = workspace.id ORDER BY captured_at DESC, id DESC LIMIT 1) AS revision,
       EXISTS (SELECT 1 FROM json_each(inputs) WHERE value = 'source') AS has_source,
       coalesce(kept, 'identifiers') <> 'identifiers' AS has_settings
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32 LEFT JOIN _root ON _root.id = export.id
ORDER BY name;
