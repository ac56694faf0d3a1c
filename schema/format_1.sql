-- Shows a store of format 1 in the shape of the latest format, so that it answers without being written or copied.
--
-- A temporary view hides the file's table of the same name, which is then `main.NAME`. So each table that a migration
-- adds, or gives other columns, has a view here with the rows that the migration would give it:
--
--   CREATE TEMP VIEW node_history AS SELECT *, NULL AS new_column FROM main.node_history;
--   CREATE TEMP VIEW new_history AS SELECT 0 AS id, 0 AS valid_to, 0 AS valid_from WHERE 0;
--
-- A table that only gains CHECKs or shared texts needs none: here a shared column holds the text itself. Pass indexed
-- columns through as they are, so that their indexes still serve, and remember that INDEXED BY cannot name a view.

---- Flows and provider facts ----

CREATE TEMP VIEW flow_history AS
SELECT producer, attribute, consumer, argument, kind, evidence, setting AS set_by, unknown_only, lossy, valid_to, valid_from
FROM main.flow_history;

-- Takes one step after another off `rest`, and `value` is that step. A quoted key ends at a quote that is not escaped.
CREATE TEMP VIEW path AS
WITH RECURSIVE walk(text, name, parts, schema_forms, rest) AS (
  SELECT '', '', '[]', '[]', used
  FROM (SELECT '' AS used UNION SELECT attribute FROM main.flow_history UNION SELECT argument FROM main.flow_history
        UNION SELECT attribute FROM main.offer_history UNION SELECT argument FROM main.want_history)
  UNION ALL
  SELECT text || value, iif(text = '', value, name),
         json_insert(parts, '$[#]', iif(text = '', '', substr(text || value, length(name) + 1))),
         json_insert(schema_forms, '$[#]',
                     coalesce(schema_forms ->> '$[#-1]', '') || iif(value LIKE '[%' OR text LIKE '%["%', '', value)),
         substr(rest, length(value) + 1)
  FROM walk, json_each(json_array(substr(rest, 1, iif(rest LIKE '["%',
         instr(replace(replace(substr(rest, 3), '\\', '__'), '\"', '__') || '"', '"') + 3,
         instr(replace(substr(rest, 2), '[', '.') || '.', '.')))))
  WHERE rest <> '')
SELECT DISTINCT text, name, parts, schema_forms, text LIKE '%.#' AS is_shape FROM walk;

CREATE TEMP VIEW fact_set AS SELECT type AS id, * FROM fact_source;

CREATE TEMP VIEW fact AS
SELECT type AS fact_set, path, role,
       CASE on_unknown WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_unknown END AS on_unknown,
       CASE on_change WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_change END AS on_change,
       when_unset,
       nullif((SELECT json_group_object(rtrim(value, '?'), value NOT LIKE '%?') FROM json_each(side_effects)), '{}') AS side_effects,
       observed
FROM main.fact;

---- Links ----
