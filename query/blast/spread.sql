-- How a change spreads along the value flows and the links.
--
-- Each row of `step` is an event at an id and a path, and each part of the UNION says what follows from an event. Say a
-- VPC is replaced. The change `arrives` at it, and it `renews`. A subnet reads its `id`, which is then `in_question`.
-- The provider sets that anew, so there is a `changes_inside` at `id`, and the change `arrives` at the subnet's
-- `vpc_id`. That argument `changes`, and by the provider's facts the subnet `renews` in turn.
--
--   arrives         a change has reached this argument; only these rows are returned
--   renews          the object is made or read anew
--   in_question     something reads this attribute of a renewed object, which may or may not keep its value
--   changes         this value is new as a whole, so what reads it or any part of it is reached
--   changes_inside  something in this value is new, so only what reads exactly this path is reached
--
-- Only an arrival says where it came from. So there are a few rows for each flow, however many ways lead to it, and
-- a cycle ends when it brings no new row. The enums that the columns name are in spread.hpp and schema/.
WITH RECURSIVE
  -- What a change does at the end of each kind of flow. For a `value`, the provider's response decides.
  flow_rule(kind, effect, into_object, makes_unknown, needs_known) AS (VALUES
    ('value',     NULL,      1, 0, 0),
    ('trigger',   'replace', 1, 0, 0),
    ('key',       'replace', 1, 0, 1),  -- an unknown key fails the plan, which the for_each flow tells
    ('defer',     'replace', 1, 1, 0),
    ('output',    'relay',   0, 0, 0),
    ('wide',      'relay',   0, 0, 0),
    ('ignored',   'note',    0, 0, 0),
    ('count',     'note',    0, 0, 0),
    ('for_each',  'note',    0, 0, 0),
    ('condition', 'note',    0, 0, 0),
    ('provider',  'note',    0, 0, 0),
    ('import',    'note',    0, 0, 0),
    -- lifecycle.cpp follows these, since they turn on the action that an instance ends up with.
    ('action_condition', 'note', 0, 0, 0),
    ('invoke',           'note', 0, 0, 0),
    ('prevent_destroy',  'note', 0, 0, 0)),

  response_rule(response, effect, doubt) AS (VALUES
    ('replace',     'replace', NULL),
    ('may_replace', 'replace', 'provider_fact'),
    ('update',      'update',  NULL),
    ('may_update',  'update',  'provider_fact')),

  -- The effects that renew an object. A data source that is read again during the plan may give its old values.
  renewal_rule(effect, unknown, doubt) AS (VALUES
    ('replace', 1, NULL),
    ('create',  1, NULL),
    ('read',    1, NULL),
    ('reread',  0, 'same_value')),

  -- Whether an attribute of a renewed object changes. The first row that fits decides, and `*` fits anything.
  attribute_rule(position, object, set_by, role, when_unset, changes, doubt) AS (VALUES
    (1,  '*',     'configured', '*',        '*',         0, NULL),
    (2,  '*',     'generated',  '*',        '*',         1, NULL),
    (3,  'other', 'unset',      '*',        '*',         1, NULL),
    (4,  '*',     'not stored', 'required', '*',         0, NULL),
    (5,  '*',     'not stored', 'optional', '*',         0, NULL),
    (6,  '*',     'unset',      '*',        'default',   0, NULL),
    (7,  '*',     'empty',      '*',        'null',      0, NULL),
    (8,  '*',     'empty',      'computed', 'no answer', 0, NULL),
    (9,  '*',     '*',          'computed', '*',         1, NULL),
    (10, '*',     'unset',      '*',        'unknown',   1, NULL),
    (11, '*',     'empty',      '*',        'unknown',   1, NULL),
    (12, '*',     '*',          '*',        '*',         1, 'same_value')),

  -- Objects that were deleted outside Terraform. Creating one fires no `replace_triggered_by`.
  lost(id) AS MATERIALIZED (SELECT value FROM json_each(:lost)),

  planned(workspace) AS MATERIALIZED (SELECT value FROM json_each(:planned)),

  step(event, id,
       reader, linked,     -- at an output of many parts, the one link that this goes on by: see large_outputs.hpp
       path, name, parts,  -- the path, and its pieces as in the table `path`; empty for the whole object
       doubt,              -- Doubt: why the event may not happen; NULL if it is certain
       unknown,            -- the plan does not know the new value
       after_apply,        -- AfterApply: how the value ends up, which is all that another workspace sees
       set_by,             -- SetBy, of an attribute in question
       -- Of an arrival:
       effect,             -- EffectKind
       flow, link,         -- the FlowKind or the LinkKind of what brought it
       evidence,           -- what that flow or link rests on
       via, attribute,     -- the id and the path that it came from
       side_effects        -- of the argument, as in the table `fact`
  ) AS (
    SELECT 'arrives', value ->> 'id', value ->> 'reader', value ->> 'linked',
           value ->> 'path', value ->> 'name', value ->> 'parts',
           value ->> 'doubt', value ->> 'unknown', value ->> 'after_apply', NULL, value ->> 'effect', value ->> 'flow',
           value ->> 'link', value ->> 'evidence', value ->> 'via', value ->> 'attribute', value ->> 'side_effects'
    FROM json_each(:arrivals)

    UNION  -- A change reaches what reads it. In a workspace that has a plan, the plan has the answer.
    SELECT 'arrives', flow.consumer,
           iif(flow.kind = 'output', (SELECT 0 FROM _flow WHERE consumer = flow.consumer LIMIT 1 OFFSET :few_parts), NULL),
           NULL, flow.argument, argument.name, argument.parts,
           coalesce(response.doubt, step.doubt, CASE
             WHEN flow.evidence = 'contradicted' THEN 'contradicted_flow'
             WHEN flow.evidence <> 'evaluated' AND NOT (flow.evidence = 'reference' AND flow.kind = 'defer')
               THEN 'inferred_flow'
             WHEN lossy AND NOT unknown THEN 'lossy_flow'
             WHEN after_apply = 'gone' AND flow.set_by = 'configured' THEN 'configured_value'
             WHEN node.kind = 'resource' AND NOT in_state THEN 'not_created' END),
           unknown OR makes_unknown,
           CASE WHEN unknown_only AND after_apply <> 'gone' THEN 'same'
                WHEN lossy AND after_apply = 'differs' THEN 'may_differ'
                ELSE after_apply END,
           NULL,
           CASE WHEN NOT into_object THEN rule.effect
                WHEN after_apply = 'gone' THEN iif(node.kind = 'resource', 'dangling', 'reread')
                WHEN node.kind <> 'resource' THEN iif(unknown OR makes_unknown, 'read', 'reread')
                ELSE coalesce(rule.effect, response.effect) END,
           flow.kind, NULL, flow.evidence, step.id, flow.attribute, coalesce(fact.side_effects, block.side_effects)
    FROM step
    -- The range only lets the index find the few paths that can lie within this one.
    CROSS JOIN _flow AS flow ON flow.producer = step.id
      AND flow.attribute BETWEEN step.path AND iif(event = 'changes', step.path || char(0x10ffff), step.path)
    CROSS JOIN flow_rule AS rule ON rule.kind = flow.kind
    CROSS JOIN path AS argument ON argument.text = flow.argument
    LEFT JOIN _instance AS instance ON instance.id = flow.consumer AND instance.deposed = ''
    LEFT JOIN _node AS node ON node.id = instance.node
    LEFT JOIN fact_choice AS choice
      ON flow.kind = 'value' AND choice.type = node.type AND choice.requirement = coalesce(node.requirement, '')
    LEFT JOIN fact ON fact.fact_set = choice.fact_set AND fact.path = (
      SELECT max(known.path) FROM json_each(argument.schema_forms)
      CROSS JOIN fact AS known ON known.fact_set = choice.fact_set AND known.path = value)
    -- With no answer, guess an update where the top-level block updates or the argument is a tag, else a replacement.
    LEFT JOIN fact AS block
      ON iif(unknown, fact.on_unknown, fact.on_change) IS NULL AND block.fact_set = choice.fact_set AND block.path = argument.name
    LEFT JOIN response_rule AS response
      ON flow.kind = 'value' AND node.kind = 'resource' AND after_apply <> 'gone'
     AND response = coalesce((SELECT min(amended) FROM _amendment AS seen
                              WHERE (seen.id, seen.type, seen.path, seen.requirement)
                                  = (node.id >> 32 << 32, node.type, coalesce(fact.path, argument.name), choice.requirement)
                                AND seen.response IS iif(unknown, fact.on_unknown, fact.on_change)),
                             iif(unknown, fact.on_unknown, fact.on_change),
                             iif(iif(unknown, block.on_unknown, block.on_change) IN ('update', 'may_update')
                                 OR argument.name IN ('tags', 'labels'), 'may_update', 'may_replace'))
    WHERE event IN ('changes', 'changes_inside') AND step.id >> 32 NOT IN planned
      AND iif(unknown, NOT needs_known, NOT unknown_only) AND NOT (flow.kind = 'trigger' AND step.id IN lost)
      AND (step.path IN ('', flow.attribute) OR step.path IN (
        SELECT read.name || value FROM path AS read, json_each(read.parts) WHERE read.text = flow.attribute))

    UNION  -- Another workspace plans after the apply, on the real value. A pasted copy follows nothing.
    SELECT 'arrives', link.consumer, NULL, NULL,
           -- A remote state shows the same part of the output, under the reader's own name for the outputs.
           iif(link.whole_output, argument.name || (step.parts ->> '$[#-1]'), link.argument), argument.name,
           iif(link.whole_output, step.parts, argument.parts),
           CASE WHEN link.evidence IN (SELECT evidence FROM _link_evidence WHERE guessed) THEN 'guessed_link'
                ELSE coalesce(doubt, iif(after_apply = 'may_differ', 'same_value', NULL)) END,
           0, after_apply, NULL,
           iif(link.kind = 'pasted', 'dangling', 'relay'), NULL, link.kind, link.evidence,
           step.id, iif(link.whole_output, step.path, link.attribute), NULL
    FROM step
    CROSS JOIN _link AS link ON link.producer = step.id
      AND link.consumer BETWEEN coalesce(reader, 0) AND coalesce(reader, 0x7fffffffffffffff)
      AND link.key_attribute BETWEEN coalesce(linked, '') AND coalesce(linked, char(0x10ffff))
    CROSS JOIN path AS argument ON argument.text = link.argument
    WHERE (event = 'changes' OR event = 'changes_inside' AND step.path <> '') AND after_apply <> 'same' AND reader IS NOT 0
      -- Two conditions, since SQLite tests one that has a subquery only after it has ranked the link's keys.
      AND (event = 'changes' OR NOT link.whole_output AND link.attribute = step.path)
      AND (event = 'changes_inside' OR link.whole_output OR step.path = '' OR step.path IN (
        SELECT read.name || value FROM path AS read, json_each(read.parts) WHERE read.text = link.attribute))

    UNION  -- The argument takes its new value.
    SELECT 'changes', id, reader, linked, path, name, parts,
           CASE WHEN doubt NOT NULL THEN 'possible_cause'
                WHEN NOT unknown AND coalesce(link, '') NOT IN ('remote_state', 'dependency')
                  AND (SELECT is_shape FROM path WHERE text = attribute)
                  THEN 'resized' END,
           unknown, after_apply, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step
    WHERE event = 'arrives' AND (effect IN ('relay', 'delete') OR flow = 'value' AND effect <> 'dangling')

    UNION  -- So something changes inside the value around it, and so on up to the object.
    SELECT 'changes_inside', id, reader, linked, coalesce(name || (parts ->> '$[#-2]'), ''), iif(path = name, '', name),
           json_remove(parts, '$[#-1]'), doubt, unknown, after_apply, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step WHERE event IN ('changes', 'changes_inside') AND path <> ''

    UNION  -- An update may leave other attributes unknown, unless they are configured or their switch is off.
    SELECT 'changes', step.id, NULL, NULL, side.key, side.key, '[""]',
           CASE WHEN doubt NOT NULL THEN 'possible_cause'
                WHEN NOT (unknown AND coalesce(is_on, side.value ->> 'always')) THEN 'side_effect' END,
           1, 'may_differ', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN json_each(side_effects) AS side
    LEFT JOIN _switch ON instance = step.id AND argument = side.value ->> 'only_with'
    WHERE event = 'arrives' AND effect = 'update' AND NOT side.value ->> 'derived' AND is_on IS NOT 0 AND NOT EXISTS (
      SELECT 1 FROM _flow AS flow WHERE producer = step.id AND flow.attribute = side.key AND flow.set_by = 'configured')

    UNION  -- In a replacement, what the provider derives from the argument follows it, unless that is configured.
    SELECT 'changes', step.id, NULL, NULL, side.key, side.key, '[""]',
           CASE WHEN doubt NOT NULL THEN 'possible_cause' WHEN NOT side.value ->> 'always' THEN 'side_effect' END,
           unknown, after_apply, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN json_each(side_effects) AS side
    WHERE event = 'arrives' AND effect = 'replace' AND side.value ->> 'derived' AND NOT EXISTS (
      SELECT 1 FROM _flow AS flow WHERE producer = step.id AND flow.attribute = side.key AND flow.set_by = 'configured')

    UNION  -- The object renews, which is also a change inside it. A bare dependency is too weak a reason to go on from.
    SELECT column1, id, NULL, NULL, '', '', '[]', iif(step.doubt NOT NULL, 'possible_cause', rule.doubt), rule.unknown,
           iif(after_apply = 'gone', 'gone', 'may_differ'), NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN renewal_rule AS rule ON rule.effect = step.effect
    CROSS JOIN (VALUES ('renews'), ('changes_inside'))
    WHERE event = 'arrives' AND evidence IS NOT 'order'

    UNION  -- That puts in question what its own workspace reads of it,
    SELECT 'in_question', id, NULL, NULL, flow.attribute, NULL, NULL, doubt, unknown, after_apply, flow.set_by,
           NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN _flow AS flow ON flow.producer = step.id
    WHERE event = 'renews' AND flow.attribute <> '' AND id >> 32 NOT IN planned

    UNION  -- and what other workspaces do.
    SELECT 'in_question', id, NULL, NULL, link.attribute, NULL, NULL, doubt, unknown, after_apply,
           coalesce((SELECT setting FROM _producer_key AS own WHERE producer = step.id AND own.attribute = link.attribute),
                    'not stored'),
           NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN _link AS link ON link.producer = step.id
    WHERE event = 'renews'

    UNION  -- Such an attribute turns unknown if the provider computes it. Else it can still go from "" to null.
    SELECT 'changes_inside', step.id, NULL, NULL, step.path, read.name, read.parts, coalesce(step.doubt, rule.doubt),
           unknown AND (fact.when_unset IS NOT 'null' OR fact.role IN ('computed', 'both')),
           iif(after_apply <> 'gone' AND step.set_by = 'generated' AND node.kind = 'resource', 'differs', after_apply),
           NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step
    CROSS JOIN path AS read ON read.text = step.path
    CROSS JOIN _instance AS instance ON instance.id = step.id AND instance.deposed = ''
    CROSS JOIN _node AS node ON node.id = instance.node
    LEFT JOIN fact_choice AS choice
      ON node.kind = 'resource' AND choice.type = node.type AND choice.requirement = coalesce(node.requirement, '')
    LEFT JOIN fact ON fact.fact_set = choice.fact_set AND fact.path = (
      SELECT max(known.path) FROM json_each(read.schema_forms)
      CROSS JOIN fact AS known ON known.fact_set = choice.fact_set AND known.path = value)
    CROSS JOIN attribute_rule AS rule ON rule.position = (
      SELECT min(position) FROM attribute_rule
      WHERE object IN ('*', iif(node.kind = 'resource', 'resource', 'other')) AND set_by IN ('*', step.set_by)
        AND role IN ('*', fact.role) AND when_unset IN ('*', coalesce(fact.when_unset, 'no answer')))
    WHERE event = 'in_question' AND rule.changes)
SELECT workspace.name AS workspace, address.text AS address, step.path AS argument, effect, doubt IS NULL AS certain,
       doubt, flow, link, evidence, attribute, unknown, after_apply, step.id, via, reader
FROM step CROSS JOIN address ON address.id = step.id CROSS JOIN workspace ON workspace.id = step.id >> 32
WHERE effect NOT NULL;
