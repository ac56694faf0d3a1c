-- What was stated by hand or by Terragrunt's graph, of one :workspace or of all. Such a link has no effect while either
-- end is absent.
SELECT workspace, nullif(reader, '') AS reader, producer AS producer_workspace, evidence,
       EXISTS (SELECT 1 FROM workspaces WHERE workspaces.workspace = stated_link.workspace)
         AND EXISTS (SELECT 1 FROM workspaces WHERE workspaces.workspace = producer)
         AND (reader = '' OR EXISTS (
           SELECT 1 FROM _named AS named
           WHERE named.workspace = stated_link.workspace AND named.address = reader
             AND (EXISTS (SELECT 1 FROM _state_reader AS own WHERE own.id = named.id)
                  OR EXISTS (SELECT 1 FROM _state_reader AS own WHERE own.node = named.id)))) AS in_effect
FROM stated_link
WHERE :workspace IS NULL OR (SELECT name FROM workspace WHERE id = :workspace) IN (workspace, producer)
ORDER BY 1, 2, 3, 4;
