-- A flow from a root variable counts only where that part of it is linked to another workspace.
CREATE TEMP VIEW _shown_flow AS
SELECT * FROM _flow AS flow
WHERE NOT EXISTS (SELECT 1 FROM _node WHERE id = flow.producer AND kind = 'variable')
   OR EXISTS (SELECT 1 FROM _equal_output WHERE consumer = flow.producer AND argument = flow.attribute);

-- A wide value stands between many producers and many consumers. This looks through it.
CREATE TEMP VIEW flows (  -- Which argument takes its value from which attribute, within and between workspaces.
  workspace,
  consumer,           -- an instance for the kinds value, ignored, trigger, defer, key and action_condition; else a node
  argument,
  producer_workspace,
  producer,           -- an instance, another workspace's output, or the dependency or variable that passes one on
  attribute,          -- null for any change to it; `.#` stands for a collection's length and keys
  evidence,           -- evaluated, contradicted, mentioned, reference, value or graph; between workspaces, that of `links`
  kind                -- value, ignored, trigger, defer, key, count, for_each, condition, provider, output, import, action_condition, invoke, prevent_destroy, or a link's
) AS
SELECT a.workspace, a.address, argument, b.workspace, b.address, nullif(attribute, ''), evidence, kind
FROM _shown_flow AS flow JOIN _named a ON a.id = flow.consumer JOIN _named b ON b.id = flow.producer
WHERE kind <> 'wide' AND b.address NOT LIKE '(%'
UNION ALL
SELECT a.workspace, a.address, flow.argument, b.workspace, b.address, nullif(part.attribute, ''),
       iif(flow.evidence = 'evaluated', part.evidence, flow.evidence), flow.kind
FROM _flow AS flow JOIN _shown_flow AS part ON part.consumer = flow.producer AND part.kind = 'wide'
JOIN _named a ON a.id = flow.consumer JOIN _named b ON b.id = part.producer
UNION ALL
SELECT workspace, consumer, argument, producer_workspace, producer, attribute, evidence, kind FROM links;

-- What a workspace's plans have shown so far, which counts for its own blocks of the same requirement.
CREATE TEMP VIEW _observed AS
SELECT id, type, requirement, path, forces_replacement FROM observation_history WHERE valid_from <= (SELECT time FROM _horizon);

-- What that makes of a catalogue's `response`, which is NULL where it has none. A plan shows what happened with one
-- value, so it can cast doubt on a response but cannot make one certain. Of two amendments, the min() is the graver.
CREATE TEMP VIEW _amendment AS
SELECT id, type, requirement, path, column2 AS response, column3 AS amended
FROM _observed CROSS JOIN (VALUES
  -- forces_replacement, response, amended
  (1, NULL,         'may_replace'),
  (1, 'none',       'may_replace'),
  (1, 'update',     'may_replace'),
  (1, 'may_update', 'may_replace'),
  (0, NULL,         'may_update'),
  (0, 'none',       'may_update'),
  (0, 'replace',    'may_replace')) ON column1 = forces_replacement;

CREATE TEMP VIEW provider_facts (  -- What a provider does when an argument changes, for the resource types in the store.
  type,
  path,               -- without indexes and keys; it also holds for what lies within and has no row
  role,               -- required, optional, both (optional and computed), computed or block
  on_unknown,         -- replace, update or none, when it is known only after apply; a ? marks what is not certain
  on_change,          -- the same for a new known value
  when_unset,         -- what a replacement makes of it if it is not configured: unknown, null or default
  side_effects,       -- a JSON array of the attributes that its update leaves unknown
  observed,           -- what ingested plans have shown: replace, update or both; `blast` heeds each in its own workspace
  provider,           -- whose catalogue it is from
  version,            -- a type has rows for each that is in use; several are joined by commas where it may be any of them
  derived             -- a JSON array of the attributes that a replacement works out from it
) AS
WITH
  used AS (
    SELECT DISTINCT fact_set
    FROM (SELECT DISTINCT type, coalesce(requirement, '') AS requirement FROM _node WHERE kind = 'resource')
    CROSS JOIN fact_choice USING (type, requirement)),
  seen AS (
    SELECT fact_set, path, CASE avg(forces_replacement) WHEN 0 THEN 'update' WHEN 1 THEN 'replace' ELSE 'both' END AS observed
    FROM _observed CROSS JOIN fact_choice USING (type, requirement) GROUP BY 1, 2),
  known AS (SELECT fact_set, path FROM used CROSS JOIN fact USING (fact_set)
            UNION SELECT fact_set, path FROM used CROSS JOIN seen USING (fact_set))
SELECT type, path, role,
       CASE on_unknown WHEN 'may_replace' THEN 'replace?' WHEN 'may_update' THEN 'update?' ELSE on_unknown END,
       CASE on_change WHEN 'may_replace' THEN 'replace?' WHEN 'may_update' THEN 'update?' ELSE on_change END,
       when_unset,
       nullif((SELECT json_group_array(key || iif(value ->> 'always', '', '?')) FROM json_each(side_effects)
               WHERE NOT value ->> 'derived'), '[]'),
       coalesce(seen.observed, fact.observed), provider, version,
       nullif((SELECT json_group_array(key || iif(value ->> 'always', '', '?')) FROM json_each(side_effects)
               WHERE value ->> 'derived'), '[]')
FROM known CROSS JOIN fact_set ON fact_set.id = known.fact_set
LEFT JOIN fact USING (fact_set, path) LEFT JOIN seen USING (fact_set, path);
