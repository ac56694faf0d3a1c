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

---- Checkouts ----

CREATE TEMP VIEW root_history AS
SELECT 0 AS id, '' AS root, NULL AS repository, NULL AS owner, '' AS backend_config, '' AS var_files, NULL AS cli_workspace,
       0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW capture AS SELECT *, NULL AS revision FROM main.capture;

---- Warnings ----

CREATE TEMP VIEW warned_node_history AS
SELECT 0 AS node, '' AS code, 0 AS ordinal, '' AS message, 0 AS valid_to, 0 AS valid_from WHERE 0;

---- The declared graph and instances ----

CREATE TEMP VIEW node_history AS
SELECT id, kind, type, module, origin, file, line, cycle, iif(kind = 'resource' AND file IS NULL, NULL, create_before_destroy) AS create_before_destroy,
       iif(kind = 'resource' AND file IS NULL, NULL, prevent_destroy) AS prevent_destroy, NULL AS requirement, valid_to, valid_from
FROM main.node_history;

CREATE TEMP VIEW module_call_history AS
SELECT 0 AS id, NULL AS source, NULL AS version, NULL AS version_constraint, NULL AS file, NULL AS line,
       0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW output_history AS SELECT 0 AS id, 0 AS sensitive, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW indirect_edge_history AS
SELECT 0 AS dependent, 0 AS dependency, 0 AS explicit, 0 AS implicit, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW setting_history AS SELECT 0 AS instance, '' AS deposed, '' AS settings, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW resource_history AS
SELECT 0 AS instance, NULL AS account, NULL AS region, NULL AS tags, NULL AS naming_settings, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW change_history AS SELECT *, 0 AS sensitivity_only FROM main.change_history;

CREATE TEMP VIEW drifted_path_history AS
SELECT 0 AS instance, '' AS path, NULL AS old_value, NULL AS new_value, 0 AS valid_to, 0 AS valid_from WHERE 0;

---- Cycles at apply ----

CREATE TEMP VIEW apply_step_history AS
SELECT 0 AS id, 0 AS cycle, 0 AS ordinal, '' AS address, '' AS action, '' AS reason, 0 AS is_dependency, 0 AS closes,
       NULL AS file, NULL AS line, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW apply_target_history AS
SELECT 0 AS id, 0 AS apply, 0 AS ordinal, '' AS address, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW apply_doubt_history AS SELECT 0 AS id, '' AS doubt, 0 AS valid_to, 0 AS valid_from WHERE 0;

---- Flows and provider facts ----

CREATE TEMP VIEW flow_history AS
SELECT producer, attribute, consumer, argument, kind, evidence, setting AS set_by, unknown_only, lossy, valid_to, valid_from
FROM main.flow_history;

CREATE TEMP VIEW search_term_history AS
SELECT 0 AS reader, '' AS argument, '' AS value, '' AS attribute, '' AS object, '' AS basis, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW switch_history AS SELECT 0 AS instance, '' AS argument, 0 AS is_on, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW export_history AS SELECT *, NULL AS arguments_checked, NULL AS arguments_reproduced, NULL AS kept,
       NULL AS required_version
FROM main.export_history;

CREATE TEMP VIEW differing_argument_history AS SELECT 0 AS instance, '' AS path, 0 AS valid_to, 0 AS valid_from WHERE 0;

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

CREATE TEMP VIEW provider_history AS
SELECT 0 AS id, '' AS provider, NULL AS version, NULL AS version_constraint, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW observation_history AS
SELECT 0 AS id, '' AS type, '' AS path, '' AS requirement, 0 AS forces_replacement, 0 AS valid_to, 0 AS valid_from WHERE 0;

CREATE TEMP VIEW fact_choice AS SELECT type, '' AS requirement, type AS fact_set, 1 AS fits FROM fact_source;

CREATE TEMP VIEW fact_set AS SELECT type AS id, * FROM fact_source;

CREATE TEMP VIEW fact AS
SELECT type AS fact_set, path, role,
       CASE on_unknown WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_unknown END AS on_unknown,
       CASE on_change WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_change END AS on_change,
       when_unset,
       nullif((SELECT json_group_object(rtrim(value, '?'), json_object('always', value NOT LIKE '%?', 'derived', 0))
               FROM json_each(side_effects)), '{}') AS side_effects,
       observed
FROM main.fact;

---- Links ----

-- An output's key stays `OUTPUT|KEY` on both sides, so that the two still join by index. Only _unique_producer_key needs
-- the state's key alone, so that view is made here.
CREATE TEMP VIEW producer_key_history AS
SELECT producer, attribute, key, iif(attribute GLOB 'outputs[.[]*', substr(key, 1, instr(key, '|') - 1), '') AS output,
       setting, valid_to, valid_from
FROM offer_history;

CREATE TEMP VIEW _unique_producer_key AS
SELECT producer, attribute, key, output FROM _producer_key AS own
WHERE NOT EXISTS (SELECT 1 FROM _producer_key AS rival
                  WHERE rival.key = iif(own.output = '', own.key, substr(own.key, instr(own.key, '|') + 1))
                    AND rival.producer >> 32 <> own.producer >> 32);

CREATE TEMP VIEW consumer_key_history AS
SELECT consumer, argument, key, iif(kind = 'remote_state', substr(key, 1, instr(key, '|') - 1), '') AS output,
       iif(kind = 'state', 'remote_state', kind) AS kind, evidence, rank,
       EXISTS (SELECT 1 FROM _horizon CROSS JOIN want_history AS mark
               WHERE mark.consumer = own.consumer AND mark.argument = own.argument AND mark.kind = 'optional'
                 AND mark.valid_from <= time AND (mark.valid_to = 0 OR mark.valid_to > time)) AS optional,
       valid_to, valid_from
FROM want_history AS own WHERE own.kind <> 'optional';

CREATE TEMP VIEW state_reader_history AS
SELECT id, node, NULL AS unread, valid_to, valid_from FROM main.instance_history
WHERE deposed = '' AND EXISTS (SELECT 1 FROM want_history WHERE consumer = id AND kind IN ('state', 'remote_state'));

CREATE TEMP VIEW unlinked_reader_memo AS SELECT *, NULL AS warned FROM loose_reader_memo;
