-- How views are written
--
-- Every view in this folder is declared TEMP. The same text then serves in two places: a migration copies the views
-- into the store's file, and a question with `--at`, or to a store of an older format, lays them over the file's own.
--
-- Beneath them, store/views.cpp makes one view of each NAME_history table, called _NAME, with the rows that are true at
-- the time asked about. It also makes _horizon, whose one `time` is the latest that the views show. _stateful_type lists
-- the `stateful` types of resource_types.tsv. Views and questions read those, and a *_history table only where they are
-- about history.

-- An id with its readable names. The join is stated both ways, so that a search can start from either table. SQLite
-- copies the whole of this view to serve a LEFT JOIN: use the two tables there.
CREATE TEMP VIEW _named AS
SELECT address.id, workspace.name AS workspace, address.text AS address
FROM address
JOIN workspace ON workspace.id = address.id >> 32
              AND address.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff;

-- The same for the views that users join by name. The workspace always comes first: a thousand workspaces have the same
-- address, and SQLite would at times join all of them and compare the workspace afterwards.
CREATE TEMP VIEW _named_by_workspace AS
SELECT address.id, workspace.name AS workspace, address.text AS address, workspace.id AS workspace_id
FROM workspace CROSS JOIN address ON address.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff;
