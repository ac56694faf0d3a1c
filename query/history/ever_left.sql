-- The intervals of objects that a recorded move took from or through :text, where no export had them.
SELECT workspace.name AS workspace, workspace.id AS workspace_id, past.id, past.valid_from, 1 AS by_address
FROM workspace
CROSS JOIN move_history AS hop ON hop.id = workspace.id << 32
CROSS JOIN instance_history AS past ON past.cloud_id = hop.cloud_id AND past.id >> 32 = workspace.id
WHERE (:workspace IS NULL OR workspace.name = :workspace) AND past.valid_from <= (SELECT time FROM _horizon)
  AND substr(hop.from_address, 1, length(:text) + 1) IN (:text, :text || '.', :text || '[')
ORDER BY workspace.name;
