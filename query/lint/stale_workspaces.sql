-- Those of the :workspaces last captured before :stale_before, or else two days before the store's latest capture. A
-- copy of the store gets the same answer however long it has lain.
WITH latest AS MATERIALIZED (SELECT workspace, captured_at, unixepoch(captured_at) AS time FROM workspaces),
newest(time) AS MATERIALIZED (SELECT max(time) FROM latest)
SELECT workspace, '' AS address, NULL AS file, NULL AS line, captured_at,
       iif(:stale_before IS NULL, (newest.time - latest.time) / 86400, NULL) AS days_behind
FROM newest CROSS JOIN latest
WHERE workspace IN (SELECT value FROM json_each(:workspaces))
  AND iif(:stale_before IS NULL, latest.time <= newest.time - 2 * 86400, latest.time * 1000 < :stale_before);
