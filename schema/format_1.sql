-- Shows a store of format 1 in the shape of the latest format, so that it answers without being written or copied.
--
-- A temporary view hides the file's table of the same name, which is then `main.NAME`. So each table that a migration
-- adds, or gives other columns, has a view here with the rows that the migration would give it:
--
--   CREATE TEMP VIEW node_history AS SELECT *, NULL AS new_column FROM main.node_history;
--   CREATE TEMP VIEW new_history AS SELECT 0 AS id, 0 AS valid_to, 0 AS valid_from WHERE 0;
--
-- A table that only gains CHECKs needs none. Pass indexed columns through as they are, so that their indexes still
-- serve, and remember that INDEXED BY cannot name a view.

---- Flows and provider facts ----

---- Links ----
