-- What the store remembers of the workspace of this name, in the order of the members of `Known`.
SELECT workspace.id, workspace.backend, workspace.lineage, digest,
       (SELECT max(captured_at) FROM capture WHERE workspace = workspace.id), serial,
       EXISTS (SELECT 1 FROM json_each(inputs) WHERE value IN ('plan', 'state')),
       EXISTS (SELECT 1 FROM _instance WHERE id BETWEEN export.id AND export.id + 0xffffffff AND in_state)
FROM workspace JOIN _export AS export ON export.id = workspace.id << 32
WHERE name = ?;
