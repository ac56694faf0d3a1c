-- Links between workspaces
--
-- No link is stored. Each workspace stores producer keys, for what others could take from it, and consumer keys, for
-- what it takes. A link is a join of the two, so the order of ingestion does not matter. An id's workspace is `id >> 32`.
--
-- Links are ranked, since an export often cannot prove who its producer is. A consumer has several keys for one argument,
-- and the surest has the lowest rank. Say that `app` reads the output vpc_id of s3://states/net.tfstate. Its reader has
--
--   rank  evidence                 the key is a digest of            workspaces that have that producer key
--   1     backend                  s3://states/net.tfstate           none: no plan names its backend
--   4     same outputs             all names and ids in the outputs  net and mirror, so it counts for neither
--   5     identifier in an output  vpc_id = vpc-0a1b2c3d             net, which manages the VPC
--
-- The lowest rank with exactly one workspace decides, so here `app` reads `net`. Once net's source is ingested, rank 1
-- decides. The reader has each key once for the state as a whole, with an empty `argument` and `output`, and once for
-- each output that it uses. The producer has each key once, and for each output a row with an empty key:
--
--   producer       attribute       key                     output
--   net itself                     digest of its backend
--   net itself                     digest of its outputs
--   output.vpc_id  outputs.vpc_id                          vpc_id
--   output.vpc_id  outputs.vpc_id                          *       (for a reader that may use any output)

-- The rules for each LinkKind.
--   exclusive  An argument has one producer, which the ranks choose. Otherwise each key links: a policy holds many ids.
--   orders     The consumer's workspace is applied after the producer's.
--   warns      A consumer without a single producer gets a warning. Most pasted ids with two owners are common values.
CREATE TEMP VIEW _link_kind (kind, exclusive, orders, warns) AS VALUES
  ('remote_state', 1, 1, 1),
  ('lookup',       1, 1, 1),
  ('pasted',       0, 0, 0),
  ('dependency',   1, 1, 1);

-- The rules for each LinkEvidence.
--   guessed         The reader could as well be reading a state that is not in the store, so what follows is only
--                   possible. All the outputs with all their identifiers are no guess, as one state alone has them. One
--                   identifier is: any workspace may pass it on under the same name.
--   names_state     The key is where the reader says that the state is. Every reader has exactly one such key for its
--                   state and one for each output that it uses, so these are the list of what it reads.
--   same_attribute  The key finds an object, and the link is to the attribute that has the name of the argument.
CREATE TEMP VIEW _link_evidence (evidence, guessed, names_state, same_attribute) AS VALUES
  ('stated',                  0, 0, 0),
  ('backend',                 0, 1, 0),
  ('same outputs',            0, 0, 0),
  ('identifier in an output', 1, 0, 0),
  ('partial backend',         1, 0, 0),
  ('identifier',              0, 0, 0),
  ('same object',             0, 0, 1),
  ('same value',              0, 0, 0),
  ('variable',                0, 0, 0),
  ('literal',                 0, 0, 0),
  ('argument',                0, 0, 0),
  ('state',                   0, 0, 0),
  ('root',                    0, 0, 0),
  ('name',                    0, 0, 0),
  ('equal identifier',        0, 0, 0),
  ('equal value',             1, 0, 0),
  ('equal name',              1, 0, 0);

-- The producer keys that no other workspace has: a common value links nothing.
-- schema/format_1.sql has its own version of this view, and comes first.
CREATE TEMP VIEW IF NOT EXISTS _unique_producer_key AS
SELECT producer, attribute, key, output FROM _producer_key AS own
WHERE NOT EXISTS (SELECT 1 FROM _producer_key AS rival
                  WHERE rival.key = own.key AND rival.output = '' AND rival.producer >> 32 <> own.producer >> 32);

-- Each consumer key of a state or an identifier with each producer that has it, whether or not that makes a link.
CREATE TEMP VIEW _candidate AS
SELECT consumer, argument, key, rank, producer FROM _consumer_key CROSS JOIN _producer_key USING (key, output);

-- Each part of a variable, with each output that has its value in a unit that Terragrunt's graph says it depends on.
-- Such keys have the `output` =, and a text that starts with `value` for a whole value or `part` for one within another.
CREATE TEMP VIEW _equal_output AS
SELECT consumer, argument, key, rank, producer
FROM _consumer_key JOIN _producer_key USING (key, output)
WHERE output = '=' AND EXISTS (
  SELECT 1 FROM stated_link
  WHERE stated_link.workspace = (SELECT name FROM workspace WHERE id = consumer >> 32) AND reader = ''
    AND stated_link.producer = (SELECT name FROM workspace WHERE id = _producer_key.producer >> 32)
    AND stated_link.evidence = 'terragrunt');

-- The consumer keys, less those of identifiers that look pasted and are passed by such an output.
CREATE TEMP VIEW _standing_key AS
SELECT * FROM _consumer_key AS held
WHERE +held.evidence <> 'variable' OR NOT EXISTS (
  SELECT 1 FROM _equal_output AS passed
  WHERE passed.key IN ('value ' || held.key, 'part ' || held.key) AND passed.consumer >> 32 = held.consumer >> 32);

-- Each consumer key that decides a link, with who has that key. Where the kind is exclusive, a key loses to another of the
-- same argument, or of the reader's state as a whole, which also has a unique producer and which
--   1. has a lower rank; or
--   2. has the same rank and leads to another workspace, so that neither links; or
--   3. would make the same link again, and sorts first.
-- A variable links to every output that is equal to it, unless a key of a lower rank finds one.
CREATE TEMP VIEW _winning_key AS
SELECT own.consumer, own.argument, found.producer, found.attribute, own.kind, own.evidence, own.key, own.optional, own.output
FROM _standing_key AS own JOIN _unique_producer_key AS found USING (key)
WHERE CASE WHEN own.output = '=' THEN
  EXISTS (SELECT 1 FROM _equal_output AS same
          WHERE (same.consumer, same.argument, same.key, same.producer) = (own.consumer, own.argument, own.key, found.producer))
  AND NOT EXISTS (SELECT 1 FROM _equal_output AS other
                  WHERE other.consumer = own.consumer AND other.argument = own.argument AND other.rank < own.rank)
ELSE +own.kind IN (SELECT kind FROM _link_kind WHERE NOT exclusive) OR NOT EXISTS (
  SELECT 1 FROM _consumer_key AS other CROSS JOIN _unique_producer_key AS other_found USING (key)
  WHERE other.consumer = own.consumer AND other.argument IN (own.argument, '') AND other.rank <= own.rank
    AND (other.rank < own.rank
         OR other_found.producer >> 32 <> found.producer >> 32
         OR (other.argument = own.argument AND (other.output, other.key) < (own.output, own.key)))) END;

-- Each remote-state reader whose producer is known. `producer` is an id in that workspace.
CREATE TEMP VIEW _state_link AS
SELECT consumer, producer, evidence FROM _winning_key WHERE argument = '';

-- Each of those keys with what it `takes`. The key of a state takes the wanted output of that state, if it has one. Any
-- other takes the very row that has the key. The join is stated both ways, so that a search can start from either end.
CREATE TEMP VIEW _match AS
SELECT consumer, argument, taken.producer, taken.attribute, kind, evidence, winner.key, optional, winner.output
FROM _winning_key AS winner JOIN _producer_key AS taken
  ON taken.output = winner.output
 AND taken.key = iif(winner.attribute = '' AND winner.output <> '', '', winner.key)
 AND taken.producer BETWEEN winner.producer AND winner.producer | 0xffffffff
 AND winner.producer = iif(taken.key = '', taken.producer >> 32 << 32, taken.producer)
 AND winner.attribute = iif(taken.key = '', '', taken.attribute);

-- What one workspace takes from another. It is a plain join, so that SQLite folds it into a recursive query.
--   remote_state  the reader's `outputs.NAME`                  <- the producer's output.NAME, as `outputs.NAME`
--   dependency    the same, with a node for the reader; or a part of a variable <- the part of an output that equals it
--   lookup        an attribute that a data source has read     <- the attribute of the managed instance behind it
--   pasted        an argument that holds a copy of an id       <- the instance that owns the id, in any workspace
-- `whole_output` says that the reader has all of the output, so that a change of any part reaches the same part there.
-- `key_attribute` is the attribute of the producer's key, which unlike `attribute` is in an index.
CREATE TEMP VIEW _link AS
SELECT consumer, argument, producer,
       iif(evidence IN (SELECT evidence FROM _link_evidence WHERE same_attribute), argument, attribute) AS attribute,
       kind, evidence, output NOT IN ('', '=') AS whole_output, attribute AS key_attribute
FROM _match WHERE argument <> '';

-- What each remote-state reader reads: its state as a whole, and each output that it uses.
CREATE TEMP VIEW _state_read AS
SELECT consumer, argument, output, kind, optional FROM _consumer_key
WHERE +evidence IN (SELECT evidence FROM _link_evidence WHERE names_state);

-- The consumer keys that follow from links stated by hand, which the writer copies into consumer_key_history. Every
-- workspace has the producer key `name:` and its name.
CREATE TEMP VIEW _stated_key AS
SELECT workspace.id AS workspace, consumer, argument, 'name:' || stated_link.producer AS key, output, kind, optional
FROM workspace
CROSS JOIN stated_link ON stated_link.workspace = workspace.name
CROSS JOIN _state_read ON consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN _state_reader AS own ON own.id = consumer
CROSS JOIN address ON address.id IN (own.id, own.node) AND address.text = stated_link.reader;

-- Where each remote-state reader says that its state is; null if nothing of that is known.
CREATE TEMP VIEW _read_location AS
SELECT id AS reader, unread IS NOT NULL AS is_unread,
       coalesce(nullif(unread, '?://?'), (SELECT value FROM _attribute WHERE instance = own.id AND path = 'config')) AS location
FROM _state_reader AS own;

-- What should be a link and is not.
CREATE TEMP VIEW _unresolved AS
SELECT consumer, argument, kind, key,
       CASE WHEN output <> '' THEN 'missing-output'
            WHEN EXISTS (SELECT 1 FROM _candidate WHERE consumer = own.consumer AND argument = own.argument)
              THEN 'ambiguous'
            ELSE 'unresolved' END AS reason
FROM _standing_key AS own
WHERE CASE
        -- Every state should have a producer, and that should have each output which the reader cannot do without.
        WHEN argument = '' OR output <> '' THEN
          evidence IN (SELECT evidence FROM _link_evidence WHERE names_state) AND (argument = '' OR NOT optional)
        -- An identifier should only if some workspace has it, since most name what Terraform does not manage. Of the
        -- keys for one argument, the lowest rank with a candidate is reported.
        ELSE EXISTS (SELECT 1 FROM _producer_key WHERE key = own.key AND output = '')
          AND NOT EXISTS (SELECT 1 FROM _candidate
                          WHERE consumer = own.consumer AND argument = own.argument AND rank < own.rank
                            AND own.kind IN (SELECT kind FROM _link_kind WHERE exclusive))
      END
  AND NOT EXISTS (SELECT 1 FROM _match
                  WHERE consumer = own.consumer AND argument = own.argument
                    AND (+key = own.key OR own.kind IN (SELECT kind FROM _link_kind WHERE exclusive)))
  -- Where the state has no producer, its outputs are not reported as well.
  AND (output = '' OR EXISTS (SELECT 1 FROM _state_link WHERE consumer = own.consumer));

-- The readers that may be reading any workspace: those with no producer, and those that release 1.0.0 left without keys.
CREATE TEMP VIEW _unlinked_reader AS
SELECT consumer FROM _state_read AS reader
WHERE argument = '' AND NOT EXISTS (SELECT 1 FROM _state_link WHERE consumer = reader.consumer)
UNION ALL
SELECT node.id
FROM (SELECT DISTINCT id FROM _warning WHERE code = 'unread-state') AS unread
CROSS JOIN _node AS node ON node.id BETWEEN unread.id AND unread.id + 0xffffffff
WHERE node.type IN ('terraform_remote_state', 'tfe_outputs')
  AND NOT EXISTS (SELECT 1 FROM _instance AS instance WHERE instance.node = node.id);

-- An identifier that an object no longer has. One that only moved to another address is not here.
CREATE TEMP VIEW _former_identifier AS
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
  consumer,           -- the instance that reads or holds it, a reader that only the source gives, a dependency or a variable
  argument,           -- `outputs.NAME`, an attribute that a data source read, or an argument with a pasted id
  producer_workspace,
  producer,           -- an output, or a managed instance
  attribute,
  kind,               -- remote_state, dependency, lookup or pasted
  evidence            -- what the match rests on: backend, same outputs, identifier, variable, ...
) AS
SELECT a.workspace, a.address, argument, b.workspace, b.address, attribute, kind, evidence
FROM _link AS link JOIN _named a ON a.id = link.consumer JOIN _named b ON b.id = link.producer;

-- The DISTINCT makes a join work this out once, and not go over a workspace's keys for each of its addresses.
CREATE TEMP VIEW unresolved_links (  -- Readers and identifiers for which no single producer was found.
  workspace,
  address,
  argument,           -- null for a remote state as a whole
  kind,               -- remote_state, dependency, lookup or pasted
  reason,             -- unresolved, ambiguous or missing-output
  target,             -- the state's location, or the identifier
  candidates          -- a JSON array of the workspaces that it may be; for a missing output, the one that it is
) AS
SELECT DISTINCT workspace.name, address.text, nullif(argument, ''), kind, reason,
       iif(kind IN ('remote_state', 'dependency'), (SELECT location FROM _read_location WHERE reader = consumer), key),
       (SELECT json_group_array(name) FROM (
          SELECT name FROM workspace WHERE id IN (
            SELECT producer >> 32 FROM _state_link WHERE reason = 'missing-output' AND consumer = own.consumer
            UNION ALL
            SELECT producer >> 32 FROM _candidate
            WHERE reason = 'ambiguous' AND consumer = own.consumer AND argument = own.argument
              AND (+key = own.key OR own.kind IN (SELECT kind FROM _link_kind WHERE exclusive)))
          ORDER BY name))
FROM workspace
CROSS JOIN _unresolved AS own ON consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
CROSS JOIN address ON address.id = consumer;

CREATE TEMP VIEW _link_warning AS
SELECT consumer,
       CASE WHEN reason = 'missing-output' THEN reason
            WHEN reason = 'unresolved' AND kind = 'remote_state' AND (SELECT is_unread FROM _read_location WHERE reader = consumer) THEN 'unread-state'
            ELSE reason || '-reader' END AS code,
       (SELECT text FROM address WHERE id = consumer) || CASE reason
         WHEN 'missing-output' THEN ' uses ' || argument || ', which the workspace that it reads does not have'
         WHEN 'ambiguous' THEN rtrim('.' || argument, '.')
              || ' matches several workspaces, and is linked to none: `tfreach link` lists them'
         ELSE ' reads ' || coalesce((SELECT location FROM _read_location WHERE reader = consumer), 'a state')
              || iif(kind = 'dependency', ', which is not in the store', ', which no workspace in the store is known to write')
              || ': ingest it, or name it with `tfreach link`'
       END AS message
FROM _unresolved WHERE kind IN (SELECT kind FROM _link_kind WHERE warns);

CREATE TEMP VIEW workspace_edges (  -- Which workspace depends on which, once for each kind of link.
  dependent,
  dependency,
  kind,               -- remote_state, dependency, lookup, pasted, or order (from Terragrunt's graph, or stated)
  links               -- how many rows of `links` lie behind it
) AS
SELECT a.name, b.name, kind, sum(argument <> '')
FROM _match CROSS JOIN workspace a ON a.id = consumer >> 32 CROSS JOIN workspace b ON b.id = producer >> 32
WHERE a.id <> b.id
GROUP BY 1, 2, 3
UNION
SELECT stated_link.workspace, producer, 'order', 0
FROM stated_link
CROSS JOIN workspaces a ON a.workspace = stated_link.workspace
CROSS JOIN workspaces b ON b.workspace = producer
WHERE reader = '' AND a.workspace <> b.workspace;
