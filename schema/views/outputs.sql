-- Who reads each root output. A count of 0 invites deleting the output, so it is given only where no read can be hidden.

-- The readers of a state that are known to use just the outputs which their keys name. That takes their source, since
-- a plan has no locals, and a state has a copy of every output.
CREATE TEMP VIEW _traced_reader AS
SELECT reader.id FROM _state_reader AS reader CROSS JOIN _node AS node ON node.id = reader.node
WHERE (node.file IS NOT NULL OR node.kind = 'dependency')
  AND NOT EXISTS (SELECT 1 FROM _warning WHERE id = reader.id >> 32 << 32
                    AND code IN ('source-error', 'source-mismatch', 'terragrunt-unknown', 'evaluation-limit'));

-- The names of the outputs that readers without a producer use; `*` for any.
CREATE TEMP VIEW _unlinked_output AS
SELECT DISTINCT
       iif(EXISTS (SELECT 1 FROM _traced_reader WHERE id = reader.consumer),
           coalesce(read.output, iif(EXISTS (SELECT 1 FROM _consumer_key WHERE consumer = reader.consumer AND kind = 'dependency'), '', '*')),
           '*') AS name
FROM _unlinked_reader AS reader
LEFT JOIN _consumer_key AS read ON read.consumer = reader.consumer AND read.output <> '';

-- The workspaces with a reader that may use more of their outputs than it is linked to. A unit of which only
-- Terragrunt's graph tells is one: its variables link to the outputs that they equal, and not to those that they come from.
CREATE TEMP VIEW _loosely_read AS
SELECT producer >> 32 AS workspace FROM _state_reader AS reader CROSS JOIN _state_link ON consumer = reader.id
WHERE NOT EXISTS (SELECT 1 FROM _traced_reader WHERE id = reader.id)
UNION
SELECT producer.id FROM stated_link
CROSS JOIN workspace AS producer ON producer.name = stated_link.producer
CROSS JOIN workspace AS unit ON unit.name = stated_link.workspace
WHERE stated_link.evidence = 'terragrunt' AND NOT EXISTS (
  SELECT 1 FROM _node WHERE id BETWEEN unit.id << 32 AND (unit.id << 32) + 0xffffffff AND kind = 'dependency');

-- The workspaces whose readers may not all be known: no plan or state lists them, and some source was not read.
CREATE TEMP VIEW _partly_read AS
SELECT id FROM _export AS export
WHERE inputs NOT LIKE '%plan%' AND inputs NOT LIKE '%state%'
  AND (inputs NOT LIKE '%source%'
       OR EXISTS (SELECT 1 FROM _warning WHERE id = export.id AND code IN ('module-not-installed', 'source-error')));

-- A reader that is not traced has every output as an optional link, which shows no use.
CREATE TEMP VIEW _output_reader AS
SELECT producer AS id, consumer >> 32 AS workspace FROM _match
WHERE argument <> '' AND output <> ''
  AND (NOT optional OR output = '=' OR EXISTS (SELECT 1 FROM _traced_reader WHERE id = consumer));

CREATE TEMP VIEW _root_output AS
SELECT node.id, workspace, substr(address, length('output.') + 1) AS name, file, line,
       (SELECT nullif(count(DISTINCT reader.workspace), 0) FROM _output_reader AS reader WHERE reader.id = node.id) AS readers,
       CASE WHEN node.id >> 32 IN _loosely_read THEN 'untraced-reader'
            WHEN substr(address, length('output.') + 1) IN _unlinked_output OR '*' IN _unlinked_output THEN 'unlinked-reader'
            -- A script, a pipeline or `run_cmd` may have taken it from the output. Only a literal proves otherwise.
            WHEN EXISTS (SELECT 1 FROM _producer_key AS own CROSS JOIN _consumer_key AS held
                         WHERE own.producer = node.id AND own.output = '='
                           AND held.key = substr(own.key, instr(own.key, ' ') + 1) AND held.output = ''
                           AND +held.kind = 'pasted' AND +held.evidence <> 'literal'
                           AND held.consumer >> 32 <> node.id >> 32) THEN 'copied-value'
            -- Without the checkout, a Terragrunt unit that reads it leaves no trace.
            WHEN (SELECT 1 FROM _partly_read) OR file IS NULL AND node.origin = 'state' THEN 'unread-source' END AS gap
FROM _named JOIN _node AS node USING (id)
WHERE kind = 'output' AND module IS NULL;

CREATE TEMP VIEW outputs (  -- Each output of a root module.
  workspace,
  name,
  sensitive,  -- null where only a graph shows the output
  readers,    -- how many workspaces are known to read it; null, not 0, where there is a gap
  gap,        -- what could hide a reader: untraced-reader, unlinked-reader, copied-value or unread-source
  file,
  line
) AS
SELECT workspace, name, (SELECT sensitive FROM _output WHERE id = own.id), coalesce(readers, iif(gap IS NULL, 0, NULL)),
       gap, file, line
FROM _root_output AS own;
