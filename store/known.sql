-- What the store remembers of the workspace of this name, as `Known` has it.
SELECT workspace.id, workspace.backend, workspace.lineage, digest,
       (SELECT max(captured_at) FROM capture WHERE workspace = workspace.id), serial, inputs,
       EXISTS (SELECT 1 FROM _instance WHERE id BETWEEN export.id AND export.id + 0xffffffff AND in_state)
FROM workspace JOIN _export AS export ON export.id = workspace.id << 32
WHERE name = ?;
