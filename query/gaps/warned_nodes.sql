-- The blocks that the warnings of one :workspace name.
SELECT node, code, message
FROM workspace CROSS JOIN _warned_node ON node BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE name = :workspace;
