-- The instances that a move, which the state has yet to see, takes from an address with :name in it. They are those of
-- all workspaces, or of :workspace alone.
SELECT workspace.id AS workspace_id, workspace.name AS workspace, instance.id, instance.node, instance.previous_address
FROM _move AS hop
CROSS JOIN address INDEXED BY address_by_text
  ON address.text = hop.to_address AND address.id BETWEEN hop.id AND hop.id + 0xffffffff
CROSS JOIN _instance AS instance ON instance.id = address.id AND instance.deposed = ''
CROSS JOIN workspace ON workspace.id = hop.id >> 32
WHERE hop.id BETWEEN coalesce(:workspace << 32, 0) AND coalesce(:workspace << 32, 0x7fffffffffffffff)
  AND hop.pending AND instr(instance.previous_address, :name)
GROUP BY workspace.name, instance.id;
