-- What each block of these workspaces takes from another workspace.
SELECT DISTINCT link.consumer >> 32 AS workspace,
       (SELECT text FROM address WHERE id = coalesce(
          (SELECT node FROM _instance WHERE id = link.consumer AND deposed = ''), link.consumer)) AS address,
       link.producer >> 32 AS producer_workspace, (SELECT text FROM address WHERE id = link.producer) AS producer, link.kind,
       link.producer AS producer_id
FROM json_each(:workspaces) AS asked
CROSS JOIN _link AS link ON link.consumer BETWEEN asked.value << 32 AND (asked.value << 32) + 0xffffffff
WHERE link.producer >> 32 <> link.consumer >> 32;
