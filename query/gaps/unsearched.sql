-- The workspaces with neither a plan nor a state, which would be the first of their inputs.
SELECT name AS workspace FROM _export AS export CROSS JOIN workspace ON workspace.id = export.id >> 32
WHERE inputs NOT LIKE '["plan%' AND inputs NOT LIKE '["state%'
ORDER BY 1;
