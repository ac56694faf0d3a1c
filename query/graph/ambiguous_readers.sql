-- The remote-state readers that match one of the named workspaces and another as well, and so have no link.
SELECT DISTINCT named.workspace, named.address
FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
CROSS JOIN _producer_key AS state ON producer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _consumer_key AS reader ON reader.key = state.key AND reader.output = state.output
CROSS JOIN _named AS named ON named.id = reader.consumer
WHERE state.attribute = '' AND NOT EXISTS (SELECT 1 FROM _state_link WHERE consumer = reader.consumer)
ORDER BY 1, 2;
