-- How a change spreads along the value flows and the links. Each row of `step` is one event at an id and a path:
--   hit       a change has arrived at this argument, from `attribute` of `via`, with this effect
--   renews    the object is made or read anew, so what its provider sets is in question
--   asks      something reads this attribute of a renewed object
--   changes   the value at this path changes, with all that is in it
--   holds     something in the value at this path changes; at the empty path, anything in the object
-- `sure` says that the event happens, and `unknown` that the plan does not know the new value. `fate` says how the
-- value ends up after the apply, which is all that another workspace sees: 0 the same, 1 perhaps not, 2 not, 3 gone.
-- Only a hit names where it came from, so there are a few rows for each flow, however many paths lead to it.
WITH RECURSIVE
  step(event, id, path, sure, unknown, fate, effect, kind, via, attribute, evidence, side_effects) AS (
    SELECT 'hit', value ->> 'id', value ->> 'path', value ->> 'sure', value ->> 'unknown', value ->> 'fate',
           value ->> 'effect', value ->> 'kind', value ->> 'via', value ->> 'attribute', NULL, value ->> 'side_effects'
    FROM json_each(:seeds)

    UNION  -- A change reaches what reads it. A ? marks an effect that the provider's facts do not settle.
    SELECT 'hit', flow.consumer, flow.argument,
           sure AND (flow.evidence = 'evaluated' OR flow.evidence = 'reference' AND flow.kind = 'defer')
                AND (unknown OR NOT lossy) AND (fate < 3 OR setting <> 'configured')
                AND coalesce(instance.in_state OR node.kind <> 'resource', 1),
           unknown OR flow.kind = 'defer',
           iif(fate = 3, 3, min(fate, iif(unknown_only, 0, 2 - lossy))),
           CASE WHEN flow.kind IN ('wide', 'output') THEN 'relay'
                WHEN flow.kind NOT IN ('value', 'trigger', 'defer', 'key') THEN flow.kind
                WHEN fate = 3 THEN iif(node.kind = 'resource', 'dangling', 'reread')
                WHEN node.kind <> 'resource' THEN iif(unknown OR flow.kind = 'defer', 'read', 'reread')
                WHEN flow.kind <> 'value' THEN 'replace'
                ELSE coalesce(iif(unknown, fact.on_unknown, fact.on_change),
                              iif(iif(unknown, block.on_unknown, block.on_change) GLOB 'update*'
                                  OR flow.argument || '.' GLOB 'tags[.[]*' OR flow.argument || '.' GLOB 'labels[.[]*',
                                  'update?', 'replace?')) END,
           flow.kind, step.id, flow.attribute, flow.evidence, coalesce(fact.side_effects, block.side_effects)
    FROM step
    CROSS JOIN _flow AS flow ON flow.producer = step.id
                   AND flow.attribute BETWEEN step.path AND step.path || iif(event = 'changes', char(0x10ffff), '')
    LEFT JOIN _instance AS instance ON instance.id = flow.consumer AND instance.deposed = ''
    LEFT JOIN _node AS node ON node.id = instance.node
    LEFT JOIN fact ON flow.kind = 'value' AND fact.type = node.type AND fact.path = (
      SELECT max(path) FROM fact WHERE type = node.type AND path <= coalesce(schema_argument, flow.argument)
        AND path >= substr(flow.argument, 1, 2) AND instr(coalesce(schema_argument, flow.argument) || '.', path || '.') = 1)
    LEFT JOIN fact AS block  -- The best guess for a nested path with no answer is that of its top-level block.
      ON iif(unknown, fact.on_unknown, fact.on_change) IS NULL AND block.type = fact.type
     AND block.path = substr(fact.path, 1, instr(fact.path, '.') - 1)
    WHERE event IN ('changes', 'holds') AND step.id >> 32 IS NOT :settled
      AND (step.path = '' OR substr(flow.attribute, length(step.path) + 1, 1) IN ('', '.', '['))
      AND (unknown OR NOT unknown_only) AND NOT (unknown AND flow.kind = 'key')

    UNION  -- Another workspace plans after the apply, on the real value. A pasted copy follows nothing.
    SELECT 'hit', link.consumer,
           link.argument || iif(link.kind = 'remote_state', substr(step.path, length(link.attribute) + 1), ''),
           sure AND fate >= 2, 0, fate, iif(link.kind = 'pasted', 'dangling', 'relay'), link.kind, step.id,
           iif(link.kind = 'remote_state', step.path, link.attribute), link.evidence, NULL
    FROM step CROSS JOIN _link AS link ON link.producer = step.id
    WHERE event IN ('changes', 'holds') AND fate > 0 AND (event = 'changes' OR step.path <> '')
      AND CASE WHEN link.kind = 'remote_state' THEN event = 'changes' AND instr(step.path, link.attribute) = 1
               WHEN event = 'holds' THEN link.attribute = step.path
               ELSE step.path = '' OR instr(replace(link.attribute, '[', '.') || '.', replace(step.path, '[', '.') || '.') = 1
          END

    UNION  -- The argument takes its new value. A collection that only gains or loses elements may keep its other parts.
    SELECT 'changes', id, path,
           sure AND effect NOT LIKE '%?' AND (unknown OR kind = 'remote_state' OR attribute NOT LIKE '%.#'),
           unknown, fate, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step
    WHERE event = 'hit' AND (effect IN ('relay', 'delete')
                             OR kind = 'value' AND rtrim(effect, '?') IN ('replace', 'update', 'read', 'reread'))

    UNION  -- So does each value around it, up to the object.
    SELECT 'holds', id, substr(path, 1, length(rtrim(path, replace(replace(path, '.', ''), '[', ''))) - 1),
           sure, unknown, fate, NULL, NULL, NULL, NULL, NULL, NULL
    FROM step WHERE event IN ('changes', 'holds') AND path <> ''

    UNION  -- An update may leave other attributes unknown.
    SELECT 'changes', step.id, rtrim(value, '?'), sure AND unknown AND effect = 'update' AND value NOT LIKE '%?', 1, 1,
           NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN json_each(side_effects)
    WHERE event = 'hit' AND effect LIKE 'update%' AND NOT EXISTS (
      SELECT 1 FROM _flow AS flow WHERE producer = step.id AND flow.attribute = rtrim(value, '?') AND setting = 'configured')

    UNION  -- A data source that is read again during the plan gives known values, which may be the old ones.
    SELECT column1, id, '', sure AND effect IN ('replace', 'read'), effect <> 'reread', iif(fate = 3, 3, 1),
           NULL, NULL, NULL, NULL, NULL, NULL
    FROM step CROSS JOIN (VALUES ('renews'), ('holds'))
    WHERE event = 'hit' AND effect IN ('replace', 'replace?', 'read', 'reread')

    UNION
    SELECT 'asks', id, flow.attribute, sure, unknown, fate, NULL, setting, NULL,
           coalesce(schema_attribute, flow.attribute), NULL, NULL
    FROM step CROSS JOIN _flow AS flow ON flow.producer = step.id
    WHERE event = 'renews' AND flow.attribute <> '' AND setting <> 'configured' AND id >> 32 IS NOT :settled

    UNION
    SELECT 'asks', id, link.attribute, sure, unknown, fate, NULL,
           coalesce((SELECT setting FROM _offer AS offer WHERE producer = step.id AND offer.attribute = link.attribute), 'unread'),
           NULL, replace(link.attribute, '[0]', ''), NULL, NULL
    FROM step CROSS JOIN _link AS link ON link.producer = step.id
    WHERE event = 'renews'

    UNION  -- What is not configured turns unknown if the provider computes it. Else it can still go from "" to null.
    SELECT 'holds', step.id, step.path,
           sure AND CASE WHEN node.kind <> 'resource' THEN step.kind IN ('unset', 'generated')
                         WHEN step.kind IN ('unsure', 'unread') THEN role IS 'computed'
                         ELSE step.kind = 'generated' OR when_unset IS 'unknown' OR role IS 'computed' END,
           unknown AND (when_unset IS NOT 'null' OR role IN ('computed', 'both')),
           max(fate, iif(step.kind = 'generated' AND node.kind = 'resource', 2, 1)),
           NULL, NULL, NULL, NULL, NULL, NULL
    FROM step
    CROSS JOIN _instance AS instance ON instance.id = step.id AND instance.deposed = ''
    CROSS JOIN _node AS node ON node.id = instance.node
    LEFT JOIN fact ON node.kind = 'resource' AND fact.type = node.type AND fact.path = (
      SELECT max(path) FROM fact WHERE type = node.type AND path <= step.attribute
        AND path >= substr(step.attribute, 1, 2) AND instr(step.attribute || '.', path || '.') = 1)
    WHERE event = 'asks' AND CASE step.kind
      WHEN 'configured' THEN 0
      WHEN 'unread' THEN coalesce(role NOT IN ('required', 'optional'), 1)
      WHEN 'empty' THEN coalesce(when_unset IN ('unknown', 'default'), role IS NOT 'computed')
      WHEN 'unset' THEN when_unset IS NOT 'default'
      ELSE 1 END)
SELECT workspace.name AS workspace, address.text AS address, step.path AS argument, effect, sure, step.kind,
       attribute, evidence, unknown, fate, step.id, via
FROM step CROSS JOIN address ON address.id = step.id CROSS JOIN workspace ON workspace.id = step.id >> 32
WHERE event = 'hit' AND effect <> 'none';
