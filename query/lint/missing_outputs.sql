-- Outputs that a reader in the :workspaces uses, and that the workspace which it reads does not have.
SELECT named.workspace, address,
       'It uses ' || unsettled.argument || ', which ' || (SELECT name FROM workspace WHERE id = state.producer >> 32)
         || ' does not have. Restore that output, or stop using it.' AS message,
       file, line
FROM json_each(:workspaces) AS chosen
CROSS JOIN workspace ON workspace.name = chosen.value
CROSS JOIN unsettled ON unsettled.consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN settled AS state ON state.consumer = unsettled.consumer AND state.argument = ''
CROSS JOIN named ON named.id = unsettled.consumer
CROSS JOIN instance ON instance.id = unsettled.consumer
CROSS JOIN node ON node.id = instance.node
WHERE reason = 'missing-output';
