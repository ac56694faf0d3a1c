-- A wide value stands between many producers and many consumers. This looks through it.
CREATE TEMP VIEW flows (  -- Which argument takes its value from which attribute, within and between workspaces.
  workspace,
  consumer,           -- an instance; for the kinds count, for_each, condition, provider and output, a node
  argument,
  producer_workspace,
  producer,           -- an instance, or another workspace's output
  attribute,          -- null for any change to it; `.#` stands for a collection's length and keys
  evidence,           -- evaluated, mentioned, reference, value or graph; between workspaces, that of `links`
  kind                -- value, ignored, trigger, defer, key, count, for_each, condition, provider, output, or a link's
) AS
SELECT a.workspace, a.address, argument, b.workspace, b.address, nullif(attribute, ''), evidence, kind
FROM _flow AS flow JOIN _named a ON a.id = flow.consumer JOIN _named b ON b.id = flow.producer
WHERE kind <> 'wide' AND b.address NOT LIKE '(%'
UNION ALL
SELECT a.workspace, a.address, flow.argument, b.workspace, b.address, nullif(part.attribute, ''),
       iif(flow.evidence = 'evaluated', part.evidence, flow.evidence), flow.kind
FROM _flow AS flow JOIN _flow AS part ON part.consumer = flow.producer AND part.kind = 'wide'
JOIN _named a ON a.id = flow.consumer JOIN _named b ON b.id = part.producer
UNION ALL
SELECT workspace, consumer, argument, producer_workspace, producer, attribute, evidence, kind FROM links;

CREATE TEMP VIEW provider_facts (  -- What a provider does when an argument changes, for the resource types in the store.
  type,
  path,               -- without indexes and keys; it also holds for what lies within and has no row
  role,               -- required, optional, both (optional and computed), computed or block
  on_unknown,         -- replace, update or none, when it is known only after apply; a ? marks what is not certain
  on_change,          -- the same for a new known value
  when_unset,         -- what a replacement makes of it if it is not configured: unknown, null or default
  side_effects,       -- a JSON array of the attributes that its update leaves unknown
  observed,           -- what ingested plans have shown: replace, update or both
  provider,           -- whose catalogue it is from
  version,
  derived             -- a JSON array of the attributes that a replacement works out from it
) AS
SELECT type, path, role,
       CASE on_unknown WHEN 'may_replace' THEN 'replace?' WHEN 'may_update' THEN 'update?' ELSE on_unknown END,
       CASE on_change WHEN 'may_replace' THEN 'replace?' WHEN 'may_update' THEN 'update?' ELSE on_change END,
       when_unset,
       nullif((SELECT json_group_array(key || iif(value ->> 'always', '', '?')) FROM json_each(side_effects)
               WHERE NOT value ->> 'derived'), '[]'),
       observed, provider, version,
       nullif((SELECT json_group_array(key || iif(value ->> 'always', '', '?')) FROM json_each(side_effects)
               WHERE value ->> 'derived'), '[]')
FROM fact_set JOIN fact ON fact.fact_set = fact_set.id;
