-- The workspaces that declare :address, among all of them or in :workspace alone.
SELECT workspace.id AS workspace_id, workspace.name AS workspace, node.id,
       NOT EXISTS (SELECT 1 FROM json_each(export.inputs) WHERE value IN ('plan', 'state')) AS instances_unknown
FROM address INDEXED BY address_by_text
CROSS JOIN _node AS node USING (id)
CROSS JOIN workspace ON workspace.id = address.id >> 32
CROSS JOIN _export AS export ON export.id = workspace.id << 32
WHERE address.text = :address
  AND address.id BETWEEN coalesce(:workspace << 32, 0) AND coalesce((:workspace << 32) + 0xffffffff, 0x7fffffffffffffff)
ORDER BY workspace.name;
