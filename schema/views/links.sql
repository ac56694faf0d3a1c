-- The offers that no other workspace makes too: a common value links nothing. An output's key is `NAME|STATE`, and it
-- is as common as its state.
CREATE TEMP VIEW _sole_offer AS
SELECT producer, attribute, key FROM _offer AS offer
WHERE NOT EXISTS (SELECT 1 FROM _offer AS rival
                  WHERE rival.key = substr(offer.key, instr(offer.key, '|') + 1)
                    AND rival.producer >> 32 <> offer.producer >> 32);

-- Each want that an offer settles. Of the wants for one argument, or for a reader's state as a whole (the empty
-- argument), the lowest rank that has an offer decides, and two of that rank that disagree decide nothing. A pasted
-- argument, such as a policy, can hold many identifiers.
CREATE TEMP VIEW _settled AS
SELECT want.consumer, want.argument, offer.producer,
       iif(want.evidence = 'same object', want.argument, offer.attribute) AS attribute,
       want.kind, want.evidence, want.key
FROM _want AS want JOIN _sole_offer AS offer USING (key)
WHERE want.kind = 'pasted' OR NOT EXISTS (
  SELECT 1 FROM _want AS other CROSS JOIN _sole_offer AS found ON found.key = other.key
  WHERE other.consumer = want.consumer AND other.argument IN (want.argument, '') AND other.rank <= want.rank
    AND (other.rank < want.rank OR found.producer >> 32 <> offer.producer >> 32
         OR (other.argument = want.argument AND other.key < want.key)));

-- What one workspace takes from another. It is a plain join, so that SQLite folds it into a recursive query.
--   remote_state  the reader's `outputs.NAME`                  <- the producer's output.NAME, as `outputs.NAME`
--   lookup        an attribute that a data source has read     <- the attribute of the managed instance behind it
--   pasted        an argument that holds a copy of an id       <- the instance that owns the id, in any workspace
CREATE TEMP VIEW _link AS
SELECT consumer, argument, producer, attribute, kind, evidence FROM _settled AS settled WHERE kind <> 'state';

-- The wants that follow from links stated by hand. The writer copies them into want_history.
CREATE TEMP VIEW _stated_want AS
SELECT workspace.id AS workspace, want.consumer, want.argument,
       substr(want.key, 1, instr(want.key, '|')) || 'name:' || stated_link.producer AS key, want.kind
FROM workspace
CROSS JOIN stated_link ON stated_link.workspace = workspace.name
CROSS JOIN _want AS want ON want.consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _instance AS instance ON instance.id = want.consumer
CROSS JOIN address ON address.id IN (instance.id, instance.node) AND address.text = stated_link.reader
WHERE want.evidence = 'backend';

-- What should be a link and is not. Every reader has one want by `backend` for its state and for each output that it
-- uses, and an `optional` one for an output that it can do without. A look-up or an id that nobody offers is not here: most name things that Terraform does not manage.
CREATE TEMP VIEW _unsettled AS
SELECT consumer, argument, iif(kind = 'state', 'remote_state', kind) AS kind,
       CASE WHEN kind = 'remote_state' THEN 'missing-output'
            WHEN EXISTS (SELECT 1 FROM _want AS other CROSS JOIN _offer AS offer USING (key)
                         WHERE other.consumer = want.consumer AND other.argument = want.argument) THEN 'ambiguous'
            ELSE 'unresolved' END AS reason,
       key
FROM _want AS want
WHERE CASE kind
        WHEN 'state' THEN evidence = 'backend'
        WHEN 'remote_state' THEN evidence = 'backend'
          AND EXISTS (SELECT 1 FROM _settled AS settled WHERE settled.consumer = want.consumer AND settled.argument = '')
          AND NOT EXISTS (SELECT 1 FROM _want AS other
                          WHERE other.consumer = want.consumer AND other.argument = want.argument
                            AND other.kind = 'optional')
        ELSE EXISTS (SELECT 1 FROM _offer AS offer WHERE offer.key = want.key)
          AND (kind = 'pasted' OR NOT EXISTS (
            SELECT 1 FROM _want AS other CROSS JOIN _offer AS offer USING (key)
            WHERE other.consumer = want.consumer AND other.argument = want.argument AND other.rank < want.rank))
      END
  AND NOT EXISTS (SELECT 1 FROM _settled AS settled WHERE settled.consumer = want.consumer AND settled.argument = want.argument
                                          AND (want.kind <> 'pasted' OR settled.key = want.key));

-- The readers that may be reading any workspace: those with no producer, and those that their export has not read.
CREATE TEMP VIEW _loose_reader AS
SELECT consumer FROM _unsettled AS unsettled WHERE argument = ''
UNION ALL
SELECT node.id
FROM (SELECT DISTINCT id FROM _warning WHERE code = 'unread-state') AS unread
CROSS JOIN _node AS node ON node.id BETWEEN unread.id AND unread.id + 0xffffffff
WHERE node.type IN ('terraform_remote_state', 'tfe_outputs')
  AND NOT EXISTS (SELECT 1 FROM _instance AS instance WHERE instance.node = node.id);

-- An identifier that an object no longer has. One that only moved to another address has not departed.
CREATE TEMP VIEW _departure AS
SELECT instance, path, value, valid_to,
       (SELECT replace(strftime('%Y-%m-%dT%H:%M:%fZ', max(captured_at) / 1000.0, 'unixepoch'), '.000Z', 'Z')
        FROM capture WHERE workspace = past.instance >> 32 AND captured_at < past.valid_to) AS last_seen_at,
       replace(strftime('%Y-%m-%dT%H:%M:%fZ', valid_to / 1000.0, 'unixepoch'), '.000Z', 'Z') AS gone_at,
       (SELECT value FROM attribute_history AS next
        WHERE next.instance = past.instance AND next.deposed = '' AND next.path = past.path
          AND (next.valid_to = 0 OR next.valid_to > past.valid_to) AND next.valid_from <= (SELECT time FROM _horizon)
        ORDER BY next.valid_from LIMIT 1) AS replaced_by
FROM attribute_history AS past
WHERE role <> 'value' AND +role = 'own' AND +valid_to BETWEEN 1 AND (SELECT time FROM _horizon)
  AND EXISTS (SELECT 1 FROM instance_history AS object
              WHERE object.id = past.instance AND object.in_state AND object.valid_from < past.valid_to)
  AND NOT EXISTS (SELECT 1 FROM attribute_history AS moved INDEXED BY attribute_by_value
                  WHERE moved.value = past.value AND moved.role <> 'value' AND +moved.role = 'own'
                    AND moved.instance BETWEEN past.instance >> 32 << 32 AND past.instance | 0xffffffff
                    AND moved.valid_from = past.valid_to);

CREATE TEMP VIEW links (  -- What a workspace takes from another, and each pasted id, also within one workspace.
  workspace,
  consumer,           -- the instance that reads or holds it
  argument,           -- `outputs.NAME`, an attribute that a data source read, or an argument with a pasted id
  producer_workspace,
  producer,           -- an output, or a managed instance
  attribute,
  kind,               -- remote_state, lookup or pasted
  evidence            -- what the match rests on: backend, same outputs, identifier, variable, ...
) AS
SELECT a.workspace, a.address, argument, b.workspace, b.address, attribute, kind, evidence
FROM _link AS link JOIN _named a ON a.id = link.consumer JOIN _named b ON b.id = link.producer;

CREATE TEMP VIEW unresolved_links (  -- Readers and identifiers for which no single producer was found.
  workspace,
  address,
  argument,           -- null for a remote state as a whole
  kind,               -- remote_state, lookup or pasted
  reason,             -- unresolved, ambiguous or missing-output
  target,             -- the state's location, or the identifier
  candidates          -- a JSON array of the workspaces that it may be; for a missing output, the one that it is
) AS
SELECT workspace.name, address.text, nullif(argument, ''), kind, reason,
       iif(kind = 'remote_state', (SELECT value FROM _attribute WHERE instance = consumer AND path = 'config'), key),
       (SELECT json_group_array(name) FROM (
          SELECT name FROM workspace WHERE id IN (
            SELECT producer >> 32 FROM _settled AS settled
            WHERE reason = 'missing-output' AND settled.consumer = unsettled.consumer AND settled.argument = ''
            UNION ALL
            SELECT producer >> 32 FROM _want AS want CROSS JOIN _offer AS offer USING (key)
            WHERE reason = 'ambiguous' AND want.consumer = unsettled.consumer AND want.argument = unsettled.argument
              AND (want.kind <> 'pasted' OR want.key = unsettled.key))
          ORDER BY name))
FROM workspace
CROSS JOIN _unsettled AS unsettled ON consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN address ON address.id = consumer;

-- A pasted identifier with two owners is no warning: most are common values.
CREATE TEMP VIEW _link_warning AS
SELECT consumer,
       CASE reason WHEN 'missing-output' THEN reason ELSE reason || '-reader' END AS code,
       (SELECT text FROM address WHERE id = consumer) || CASE reason
         WHEN 'missing-output' THEN ' uses ' || argument || ', which the workspace that it reads does not have'
         WHEN 'ambiguous' THEN rtrim('.' || argument, '.')
              || ' matches several workspaces, and is linked to none: `tfreach link` lists them'
         ELSE ' reads ' || coalesce((SELECT value FROM _attribute WHERE instance = consumer AND path = 'config'), 'a state')
              || ', which no workspace in the store is known to write: ingest it, or name it with `tfreach link`'
       END AS message
FROM _unsettled AS unsettled WHERE kind <> 'pasted';

CREATE TEMP VIEW workspace_edges (  -- Which workspace depends on which, once for each kind of link.
  dependent,
  dependency,
  kind,               -- remote_state, lookup, pasted, or order (from Terragrunt's graph, or stated)
  links               -- how many rows of `links` lie behind it
) AS
SELECT a.name, b.name, iif(kind = 'state', 'remote_state', kind), sum(kind <> 'state')
FROM _settled AS settled CROSS JOIN workspace a ON a.id = consumer >> 32 CROSS JOIN workspace b ON b.id = producer >> 32
WHERE a.id <> b.id
GROUP BY 1, 2, 3
UNION
SELECT stated_link.workspace, producer, 'order', 0
FROM stated_link
CROSS JOIN workspaces a ON a.workspace = stated_link.workspace
CROSS JOIN workspaces b ON b.workspace = producer
WHERE reader = '' AND a.workspace <> b.workspace;
