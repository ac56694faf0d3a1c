-- The remote-state readers that match one of the named workspaces and another as well, and so have no link.
SELECT DISTINCT named.workspace || ':' || named.address AS reader
FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
CROSS JOIN _offer AS offer ON producer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _want AS want ON want.key = offer.key
CROSS JOIN _named AS named ON named.id = want.consumer
WHERE want.kind = 'state' AND NOT EXISTS (SELECT 1 FROM _settled WHERE consumer = want.consumer AND argument = '')
ORDER BY 1;
