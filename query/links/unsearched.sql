-- The workspaces with neither a plan nor a state, which would be the first of their inputs.
SELECT count(*) AS count FROM _export WHERE inputs NOT LIKE '["plan%' AND inputs NOT LIKE '["state%';
