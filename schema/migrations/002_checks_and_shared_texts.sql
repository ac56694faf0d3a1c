-- Format 2. A new store runs 001 and then this, so a table that is not here is as 001 gives it.
--
-- Release 1.1.0 writes this format, so never edit the statements below. A new table, column or view needs a new format,
-- and goes in three places:
--   1. the next migration in this folder;
--   2. schema/format_1.sql and its like for format 2, which show a store that has not been upgraded in the new shape;
--   3. store/tables.cpp, which fills it from a snapshot.
--
-- To change a table, rename it to `old`, create it anew, copy all its rows, drop `old`, and create its indexes again.
-- Do not use RENAME COLUMN or DROP COLUMN: they fail while any view, even a user's, names something that is missing.
--
-- A coded column has a comment that names its C++ enum, and a CHECK, which tests/store/migration_test.cpp holds to that
-- enum. Write the CHECK with OR: for an IN of more than two values, SQLite builds a table each time it runs.

-- The internal views of format 1, whose names had no underscore. Views that users have added stay.
DROP VIEW IF EXISTS export;        DROP VIEW IF EXISTS warning;         DROP VIEW IF EXISTS node;
DROP VIEW IF EXISTS argument;      DROP VIEW IF EXISTS edge;            DROP VIEW IF EXISTS label;
DROP VIEW IF EXISTS instance;      DROP VIEW IF EXISTS change;          DROP VIEW IF EXISTS attribute;
DROP VIEW IF EXISTS flow;          DROP VIEW IF EXISTS move;            DROP VIEW IF EXISTS condition;
DROP VIEW IF EXISTS offer;         DROP VIEW IF EXISTS want;            DROP VIEW IF EXISTS handover;
DROP VIEW IF EXISTS move_argument; DROP VIEW IF EXISTS move_collateral; DROP VIEW IF EXISTS move_fix;
DROP VIEW IF EXISTS horizon;       DROP VIEW IF EXISTS named;           DROP VIEW IF EXISTS unit;
DROP VIEW IF EXISTS remote_edge;   DROP VIEW IF EXISTS lookup_edge;     DROP VIEW IF EXISTS move_with_past;
DROP VIEW IF EXISTS sole_offer;    DROP VIEW IF EXISTS settled;         DROP VIEW IF EXISTS link;
DROP VIEW IF EXISTS stated_want;   DROP VIEW IF EXISTS unsettled;       DROP VIEW IF EXISTS loose_reader;
DROP VIEW IF EXISTS departure;     DROP VIEW IF EXISTS link_warning;

-- Any program that opens the store gets this many pages of cache. With the usual 2 MB, a query that follows all the
-- links of a large store spends a third of its time reading the same pages again.
PRAGMA default_cache_size = 3072;

---- Shared texts ----

-- Texts that repeat from row to row and from workspace to workspace, and by which nothing is searched or sorted. A
-- column marked `shared` holds the id of one, and its table's _NAME view shows the text. store/shared_texts.hpp says more.
CREATE TABLE shared_text (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL UNIQUE
);
INSERT INTO shared_text (text)
SELECT provider FROM instance_history WHERE provider IS NOT NULL
UNION SELECT expression FROM argument_history WHERE expression IS NOT NULL
UNION SELECT file FROM argument_history WHERE file IS NOT NULL
UNION SELECT argument FROM label_history WHERE argument IS NOT NULL
UNION SELECT reference FROM label_history WHERE reference IS NOT NULL
UNION SELECT file FROM label_history WHERE file IS NOT NULL;

---- Checkouts ----

-- The root module of each workspace that has one, and how it is run.
CREATE TABLE root_history (
  id             INTEGER NOT NULL,  -- workspace id << 32
  root           TEXT NOT NULL,
  repository     TEXT,
  owner          TEXT,
  backend_config TEXT NOT NULL,     -- a JSON array of paths from the root, as is the next
  var_files      TEXT NOT NULL,
  cli_workspace  TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

-- It belongs to the capture and not to the snapshot, since most commits leave most workspaces unchanged.
ALTER TABLE capture ADD COLUMN revision TEXT;

---- Warnings ----

-- The blocks that a warning concerns. A warning with no row here concerns its whole workspace.
CREATE TABLE warned_node_history (
  node    INTEGER NOT NULL,
  code    TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  message INTEGER NOT NULL,  -- shared
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (node, valid_to, code, ordinal)
) WITHOUT ROWID;

---- The declared graph and instances ----

ALTER TABLE node_history RENAME TO old;
CREATE TABLE node_history (
  id     INTEGER NOT NULL,
  kind   TEXT NOT NULL  -- NodeKind: the kind of block
    CHECK (kind = 'resource' OR kind = 'data' OR kind = 'ephemeral' OR kind = 'action' OR kind = 'module'
           OR kind = 'variable' OR kind = 'local' OR kind = 'output' OR kind = 'provider' OR kind = 'check'
           OR kind = 'dependency'),
  type   TEXT,
  module INTEGER,       -- the call of the module that declares it; NULL in the root module
  origin TEXT NOT NULL  -- Origin: the input that declared it
    CHECK (origin = 'plan' OR origin = 'state' OR origin = 'dot' OR origin = 'source'),
  file   TEXT,
  line   INTEGER,
  cycle  INTEGER,
  create_before_destroy INTEGER,  -- these two are NULL for a resource without source
  prevent_destroy       INTEGER,
  requirement           INTEGER,  -- shared; a Requirement, of a resource that has instances
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;
INSERT INTO node_history
SELECT id, kind, type, module, origin, file, line, cycle, iif(kind = 'resource' AND file IS NULL, NULL, create_before_destroy),
       iif(kind = 'resource' AND file IS NULL, NULL, prevent_destroy), NULL, valid_to, valid_from
FROM old;
DROP TABLE old;

ALTER TABLE argument_history RENAME TO old;
CREATE TABLE argument_history (
  node       INTEGER NOT NULL,
  name       TEXT NOT NULL,
  ordinal    INTEGER NOT NULL,  -- tells apart repeated nested blocks
  expression INTEGER,           -- shared
  file       INTEGER,           -- shared
  line       INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (node, valid_to, name, ordinal)
) WITHOUT ROWID;
INSERT INTO argument_history
SELECT node, name, ordinal, (SELECT id FROM shared_text WHERE text = expression),
       (SELECT id FROM shared_text WHERE text = file), line, valid_to, valid_from
FROM old;
DROP TABLE old;

-- A ModuleCall.
CREATE TABLE module_call_history (
  id                 INTEGER NOT NULL,  -- its node; workspace id << 32 for a Terragrunt unit's own source
  source             INTEGER,           -- shared
  version            TEXT,
  version_constraint TEXT,
  file               INTEGER,           -- shared
  line               INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

-- Each root output of which an input says whether it is sensitive.
CREATE TABLE output_history (
  id        INTEGER NOT NULL,
  sensitive INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

-- The ways between resources that lead through other nodes: see store/indirect_edges.hpp. A row with the workspace's own
-- id at both ends says that they are all here. Without it none is, as in a capture of format 1.
CREATE TABLE indirect_edge_history (
  dependent  INTEGER NOT NULL,
  dependency INTEGER NOT NULL,
  explicit   INTEGER NOT NULL,
  implicit   INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (dependent, valid_to, dependency)
) WITHOUT ROWID;

ALTER TABLE label_history RENAME TO old;
CREATE TABLE label_history (
  dependent   INTEGER NOT NULL,
  dependency  INTEGER NOT NULL,
  ordinal     INTEGER NOT NULL,
  kind        TEXT NOT NULL  -- LabelKind: the reason for the edge
    CHECK (kind = 'reference' OR kind = 'depends_on' OR kind = 'count' OR kind = 'for_each' OR kind = 'condition'
           OR kind = 'trigger' OR kind = 'provider' OR kind = 'provisioner' OR kind = 'remote_state'
           OR kind = 'lookup' OR kind = 'module' OR kind = 'order' OR kind = 'dependency'),
  argument    INTEGER,       -- shared
  reference   INTEGER,       -- shared
  file        INTEGER,       -- shared
  line        INTEGER,
  origin      TEXT NOT NULL  -- Origin: the input that gave the reason
    CHECK (origin = 'plan' OR origin = 'state' OR origin = 'dot' OR origin = 'source'),
  approximate INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (dependent, dependency, valid_to, ordinal)
) WITHOUT ROWID;
INSERT INTO label_history
SELECT dependent, dependency, ordinal, kind, (SELECT id FROM shared_text WHERE text = argument),
       (SELECT id FROM shared_text WHERE text = reference), (SELECT id FROM shared_text WHERE text = file),
       line, origin, approximate, valid_to, valid_from
FROM old;
DROP TABLE old;

-- The four columns with Terraform's own words have no CHECK, since a later Terraform may add to them.
ALTER TABLE instance_history RENAME TO old;
CREATE TABLE instance_history (
  id               INTEGER NOT NULL,
  deposed          TEXT NOT NULL,  -- empty for the current object
  node             INTEGER NOT NULL,
  provider         INTEGER,        -- shared
  cloud_id         TEXT,
  action           TEXT,           -- Action: no-op, create, replace, ...; NULL where no plan lists the instance
  actions          TEXT,           -- the plan's own list, joined by commas
  action_reason    TEXT,           -- the plan's own: replace_because_cannot_update, ...
  previous_address TEXT,
  drift            TEXT,           -- Action: what a refresh found had happened outside Terraform
  in_state         INTEGER NOT NULL,
  tainted          INTEGER NOT NULL,
  importing        INTEGER NOT NULL,
  create_before_destroy INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, deposed)
) WITHOUT ROWID;
INSERT INTO instance_history
SELECT id, deposed, node, (SELECT id FROM shared_text WHERE text = provider), cloud_id, action, actions, action_reason,
       previous_address, drift, in_state, tainted, importing, create_before_destroy, valid_to, valid_from
FROM old;
DROP TABLE old;
CREATE INDEX instance_by_node ON instance_history (node, valid_to);
CREATE INDEX instance_by_cloud_id ON instance_history (cloud_id) WHERE cloud_id IS NOT NULL;

ALTER TABLE attribute_history RENAME TO old;
CREATE TABLE attribute_history (
  instance INTEGER NOT NULL,
  deposed  TEXT NOT NULL,
  path     TEXT NOT NULL,
  value    TEXT NOT NULL,
  role     TEXT NOT NULL  -- AttributeRole: whether the value identifies this object or another, or is a tag
    CHECK (role = 'own' OR role = 'held' OR role = 'tag' OR role = 'value'),
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, deposed, path, value)  -- a policy holds many identifiers
) WITHOUT ROWID;
INSERT INTO attribute_history SELECT * FROM old;
DROP TABLE old;
CREATE INDEX attribute_by_value ON attribute_history (value);

-- Which values the ingest kept. NULL for a capture of format 1, which did not say.
ALTER TABLE export_history ADD COLUMN kept TEXT  -- Kept
  CHECK (kept = 'identifiers' OR kept = 'settings' OR kept = 'values');
ALTER TABLE export_history ADD COLUMN required_version TEXT;

-- An instance's settings, as one JSON object in the shape of the state. Instances that are set up alike share the text.
CREATE TABLE setting_history (
  instance INTEGER NOT NULL,
  deposed  TEXT NOT NULL,
  settings INTEGER NOT NULL,  -- shared
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, deposed)
) WITHOUT ROWID;

-- What else the `resources` view has of a managed instance's current object. There is no row where all would be NULL.
CREATE TABLE resource_history (
  instance        INTEGER NOT NULL,
  account         INTEGER,  -- shared, as are the next two
  region          INTEGER,
  tags            INTEGER,  -- a JSON object
  naming_settings TEXT,     -- a JSON patch that puts the identifiers into its settings
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to)
) WITHOUT ROWID;

-- 1 where the value stays, and only gains or loses its sensitive mark. Format 1 has no row for such a path.
ALTER TABLE change_history ADD COLUMN sensitivity_only INTEGER NOT NULL DEFAULT 0;

-- A DriftedPath.
CREATE TABLE drifted_path_history (
  instance  INTEGER NOT NULL,
  path      TEXT NOT NULL,
  old_value TEXT,  -- JSON, as is the next; NULL where the value is not kept
  new_value TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, path)
) WITHOUT ROWID;

ALTER TABLE condition_history RENAME TO old;
CREATE TABLE condition_history (
  node          INTEGER NOT NULL,
  ordinal       INTEGER NOT NULL,
  kind          TEXT NOT NULL  -- ConditionKind: its block; unknown where only a result is known
    CHECK (kind = 'precondition' OR kind = 'postcondition' OR kind = 'validation' OR kind = 'assert'
           OR kind = 'unknown'),
  expression    TEXT,
  error_message TEXT,
  status        TEXT           -- ConditionStatus: its result; NULL without one
    CHECK (status = 'pass' OR status = 'unknown' OR status = 'ambiguous' OR status = 'error' OR status = 'fail'),
  file          TEXT,
  line          INTEGER,
  decided       TEXT           -- Phase: when Terraform can decide it; NULL where the inputs do not tell
    CHECK (decided = 'plan' OR decided = 'apply'),
  note          TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (node, valid_to, ordinal)
) WITHOUT ROWID;
INSERT INTO condition_history SELECT * FROM old;
DROP TABLE old;

---- Moves ----

ALTER TABLE move_history RENAME TO old;
CREATE TABLE move_history (
  id           INTEGER NOT NULL,  -- workspace id << 32
  chain        INTEGER NOT NULL,
  hop          INTEGER NOT NULL,
  from_address TEXT NOT NULL,
  to_address   TEXT NOT NULL,
  status       TEXT NOT NULL      -- MoveStatus: the verdict on the whole chain
    CHECK (status = 'ok' OR status = 'crossed' OR status = 'missing' OR status = 'ambiguous' OR status = 'blocked'
           OR status = 'dropped' OR status = 'cyclic' OR status = 'rejected' OR status = 'spent' OR status = 'dead'
           OR status = 'unknown'),
  file         TEXT,
  line         INTEGER,
  cloud_id     TEXT,
  belongs_at   TEXT,
  note         TEXT,
  pending      INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, chain, hop)
) WITHOUT ROWID;
INSERT INTO move_history SELECT * FROM old;
DROP TABLE old;

ALTER TABLE move_fix_history RENAME TO old;
CREATE TABLE move_fix_history (
  id           INTEGER NOT NULL,  -- workspace id << 32
  step         INTEGER NOT NULL,
  chain        INTEGER NOT NULL,
  fix_group    INTEGER NOT NULL,  -- steps that only work together
  action       TEXT NOT NULL      -- FixAction: what to do to a `moved` block, or to the state
    CHECK (action = 'add' OR action = 'correct' OR action = 'delete' OR action = 'amend' OR action = 'state_mv'),
  module       TEXT,
  from_address TEXT NOT NULL,
  to_address   TEXT,
  old_to       TEXT,
  file         TEXT,
  line         INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, step)
) WITHOUT ROWID;
INSERT INTO move_fix_history SELECT * FROM old;
DROP TABLE old;

ALTER TABLE handover_history RENAME TO old;
CREATE TABLE handover_history (
  id      INTEGER NOT NULL,  -- workspace id << 32
  kind    TEXT NOT NULL      -- ImportOrRemoval::Kind: the block that brings an object in, or lets it go
    CHECK (kind = 'import' OR kind = 'removed'),
  address TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  destroy INTEGER NOT NULL,
  status  TEXT NOT NULL      -- ImportOrRemoval::Status: whether the state has had it yet
    CHECK (status = 'pending' OR status = 'spent' OR status = 'unknown'),
  file    TEXT,
  line    INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, kind, address, ordinal)
) WITHOUT ROWID;
INSERT INTO handover_history SELECT * FROM old;
DROP TABLE old;

---- Cycles at apply ----

-- The steps of each loop in the order of an apply. Each waits for the next, and the last for the first.
CREATE TABLE apply_step_history (
  id            INTEGER NOT NULL,  -- workspace id << 32
  cycle         INTEGER NOT NULL,
  ordinal       INTEGER NOT NULL,
  address       TEXT NOT NULL,
  action        TEXT NOT NULL      -- ApplyAction
    CHECK (action = 'create' OR action = 'update' OR action = 'destroy' OR action = 'destroy_deposed'
           OR action = 'evaluate' OR action = 'read' OR action = 'forget'),
  reason        TEXT NOT NULL      -- WaitReason
    CHECK (reason = 'reference' OR reason = 'old_dependency' OR reason = 'replacement'
           OR reason = 'create_before_destroy' OR reason = 'provider' OR reason = 'graph'),
  is_dependency INTEGER NOT NULL,  -- the next step's object is the one that depends on this one
  closes        INTEGER NOT NULL,
  file          TEXT,
  line          INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, cycle, ordinal)
) WITHOUT ROWID;

-- What each of the applies that get round those loops must target. One without targets follows them.
CREATE TABLE apply_target_history (
  id      INTEGER NOT NULL,
  apply   INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  address TEXT NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, apply, ordinal)
) WITHOUT ROWID;

CREATE TABLE apply_doubt_history (
  id    INTEGER NOT NULL,
  doubt TEXT NOT NULL  -- ApplyDoubt
    CHECK (doubt = 'no_dependencies' OR doubt = 'no_source' OR doubt = 'no_raw_state' OR doubt = 'other_rules'),
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

---- Flows and provider facts ----

-- The argument of `consumer` takes its value from the attribute of `producer`.
ALTER TABLE flow_history RENAME TO old;
CREATE TABLE flow_history (
  producer     INTEGER NOT NULL,
  attribute    TEXT NOT NULL,     -- empty for the object as a whole
  consumer     INTEGER NOT NULL,
  argument     TEXT NOT NULL,
  kind         TEXT NOT NULL      -- FlowKind: what a change does to the consumer
    CHECK (kind = 'value' OR kind = 'ignored' OR kind = 'trigger' OR kind = 'defer' OR kind = 'count'
           OR kind = 'for_each' OR kind = 'key' OR kind = 'condition' OR kind = 'provider' OR kind = 'output'
           OR kind = 'wide' OR kind = 'import' OR kind = 'action_condition' OR kind = 'invoke'
           OR kind = 'prevent_destroy'),
  evidence     TEXT NOT NULL      -- Evidence: what the flow rests on
    CHECK (evidence = 'evaluated' OR evidence = 'contradicted' OR evidence = 'mentioned' OR evidence = 'reference'
           OR evidence = 'value' OR evidence = 'graph' OR evidence = 'order'),
  set_by       TEXT NOT NULL      -- SetBy: whether the attribute is configured, or left to the provider
    CHECK (set_by = 'configured' OR set_by = 'unset' OR set_by = 'generated' OR set_by = 'empty'
           OR set_by = 'unsure'),
  unknown_only INTEGER NOT NULL,  -- an unknown value spreads this way, but a new known one does not
  lossy        INTEGER NOT NULL,  -- a new known value may leave the argument the same
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (producer, valid_to, attribute, consumer, argument, kind)
) WITHOUT ROWID;
INSERT INTO flow_history
SELECT producer, attribute, consumer, argument, kind, evidence, setting, unknown_only, lossy, valid_to, valid_from FROM old;
DROP TABLE old;
CREATE INDEX flow_by_consumer ON flow_history (consumer);

-- A Switch: a boolean argument that a fact's side effect depends on. There is no row where its value is not known.
CREATE TABLE switch_history (
  instance INTEGER NOT NULL,
  argument TEXT NOT NULL,
  is_on    INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, argument)
) WITHOUT ROWID;

-- How many evaluated arguments were compared with their recorded values, and how many agreed. NULL without source, or
-- without instances.
ALTER TABLE export_history ADD COLUMN arguments_checked INTEGER;
ALTER TABLE export_history ADD COLUMN arguments_reproduced INTEGER;

-- Those that did not agree.
CREATE TABLE differing_argument_history (
  instance INTEGER NOT NULL,
  path     TEXT NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, path)
) WITHOUT ROWID;

-- Each attribute path of a flow or a link key, taken apart by store/paths.cpp. Both lists have an entry for each
-- path that leads to this one, outermost first. For `rule[0].id` the three texts are:
CREATE TABLE path (
  text         TEXT PRIMARY KEY,
  name         TEXT NOT NULL,    -- rule                           the top-level attribute
  parts        TEXT NOT NULL,    -- ["", "[0]", "[0].id"]          what follows that name
  schema_forms TEXT NOT NULL,    -- ["rule", "rule", "rule.id"]    the longest that has a fact applies
  is_shape     INTEGER NOT NULL  -- it stands for a collection's length and keys
) WITHOUT ROWID;
INSERT INTO path VALUES ('', '', '[]', '[]', 0);

-- A UsedProvider.
CREATE TABLE provider_history (
  id                 INTEGER NOT NULL,  -- workspace id << 32
  provider           TEXT NOT NULL,     -- its source
  version            TEXT,              -- as locked
  version_constraint TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, provider)
) WITHOUT ROWID;

-- An Observation. A row lasts as long as the plan shows it, and is heeded from then on: see the view _amendment.
DROP TABLE observation;  -- it did not say whose plan, or when
CREATE TABLE observation_history (
  id                 INTEGER NOT NULL,  -- workspace id << 32
  type               TEXT NOT NULL,
  path               TEXT NOT NULL,
  requirement        TEXT NOT NULL,
  forces_replacement INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, type, path, requirement, forces_replacement, valid_to)
) WITHOUT ROWID;

ALTER TABLE imported_catalogue RENAME TO old;
CREATE TABLE imported_catalogue (
  provider TEXT NOT NULL,
  version  TEXT NOT NULL,  -- empty if format 1 stored it
  text     TEXT NOT NULL,
  PRIMARY KEY (provider, version)
);
INSERT INTO imported_catalogue SELECT provider, '', text FROM old ORDER BY rowid;
DROP TABLE old;

-- What a provider does with one resource type: the facts of one catalogue, or those common to several. They are copied
-- here, for the types that the store holds, so that `blast` also runs in a stock shell.
CREATE TABLE fact_set (
  id       INTEGER PRIMARY KEY,
  type     TEXT NOT NULL,
  provider TEXT,  -- NULL where no catalogue has the type
  version  TEXT,  -- several are joined by commas
  digest   INTEGER NOT NULL
);
CREATE UNIQUE INDEX fact_set_by_type ON fact_set (type, digest);
INSERT INTO fact_set (type, provider, version, digest) SELECT * FROM fact_source;
DROP TABLE fact_source;

-- The set for a block, by its type and requirement, as schema/provider_facts.hpp chooses it. It has no history, so that
-- an imported catalogue applies at once, and to the past too.
CREATE TABLE fact_choice (
  type        TEXT NOT NULL,
  requirement TEXT NOT NULL,  -- empty for a block that has none
  fact_set    INTEGER NOT NULL,
  fits        INTEGER NOT NULL,  -- 0 where the set is of versions that the requirement rules out
  PRIMARY KEY (type, requirement)
) WITHOUT ROWID;
INSERT INTO fact_choice SELECT type, '', id, 1 FROM fact_set;

-- A Fact. NULL is no answer.
ALTER TABLE fact RENAME TO old;
CREATE TABLE fact (
  fact_set     INTEGER NOT NULL,
  path         TEXT NOT NULL,
  role         TEXT   -- SchemaRole
    CHECK (role = 'required' OR role = 'optional' OR role = 'both' OR role = 'computed' OR role = 'block'),
  on_unknown   TEXT   -- Response: to a value that is known only after apply
    CHECK (on_unknown = 'replace' OR on_unknown = 'may_replace' OR on_unknown = 'update'
           OR on_unknown = 'may_update' OR on_unknown = 'none'),
  on_change    TEXT   -- Response: to a new known value
    CHECK (on_change = 'replace' OR on_change = 'may_replace' OR on_change = 'update' OR on_change = 'may_update'
           OR on_change = 'none'),
  when_unset   TEXT   -- WhenUnset: what a replacement makes of it if it is not configured
    CHECK (when_unset = 'unknown' OR when_unset = 'null' OR when_unset = 'default'),
  side_effects TEXT,  -- a JSON object of SideEffects: {"version": {"always": 0, "derived": 0, "only_with": "publish"}}
  observed     TEXT   -- Observed: only format 1 wrote it, and amended the responses to match
    CHECK (observed = 'replace' OR observed = 'update' OR observed = 'both'),
  PRIMARY KEY (fact_set, path)
) WITHOUT ROWID;
INSERT INTO fact
SELECT fact_set.id, path, role, CASE on_unknown WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_unknown END,
       CASE on_change WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_change END, when_unset,
       nullif((SELECT json_group_object(rtrim(value, '?'), json_object('always', value NOT LIKE '%?', 'derived', 0))
               FROM json_each(side_effects)), '{}'), observed
FROM old JOIN fact_set USING (type);
DROP TABLE old;

---- Links ----

-- The two sides of a link: see schema/views/links.sql. Format 1 had a row for each output under each key of its state,
-- as `OUTPUT|KEY`. Every state has the key `name:WORKSPACE`, so the rows under that one are the list of its outputs.
CREATE TABLE producer_key_history (
  producer  INTEGER NOT NULL,  -- an instance or a root output; for the state as a whole, workspace id << 32
  attribute TEXT NOT NULL,     -- empty for the state as a whole
  key       TEXT NOT NULL,     -- an identifier, or for the state a digest; empty for an output as a whole
  output    TEXT NOT NULL,     -- the name of a root output; otherwise empty
  setting   TEXT NOT NULL      -- SetBy: whether the attribute is configured, or left to the provider
    CHECK (setting = 'configured' OR setting = 'unset' OR setting = 'generated' OR setting = 'empty' OR setting = 'unsure'),
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (producer, valid_to, attribute, key, output)
) WITHOUT ROWID;
INSERT INTO producer_key_history
SELECT iif(attribute = '', producer >> 32 << 32, producer), attribute, iif(bar, '', key), substr(key, 1, max(bar - 1, 0)),
       setting, valid_to, valid_from
FROM (SELECT *, iif(attribute GLOB 'outputs[.[]*', instr(key, '|'), 0) AS bar FROM offer_history)
WHERE NOT bar OR substr(key, bar + 1) GLOB 'name:*';
DROP TABLE offer_history;
CREATE INDEX producer_by_key ON producer_key_history (key, output);

CREATE TABLE consumer_key_history (
  consumer INTEGER NOT NULL,  -- an instance, or a reader in state_reader_history
  argument TEXT NOT NULL,     -- empty for a remote state as a whole
  key      TEXT NOT NULL,
  output   TEXT NOT NULL,     -- the name of the output that is read; otherwise empty
  kind     TEXT NOT NULL      -- LinkKind
    CHECK (kind = 'remote_state' OR kind = 'lookup' OR kind = 'pasted' OR kind = 'dependency'),
  evidence TEXT NOT NULL      -- LinkEvidence: what a link by this key rests on
    CHECK (evidence = 'stated' OR evidence = 'backend' OR evidence = 'same outputs'
           OR evidence = 'identifier in an output' OR evidence = 'partial backend' OR evidence = 'identifier'
           OR evidence = 'same object' OR evidence = 'same value' OR evidence = 'variable' OR evidence = 'literal'
           OR evidence = 'argument' OR evidence = 'state' OR evidence = 'root' OR evidence = 'name'
           OR evidence = 'equal identifier' OR evidence = 'equal value' OR evidence = 'equal name'),
  rank     INTEGER NOT NULL,  -- among the keys of one argument, the surest is the lowest
  optional INTEGER NOT NULL,  -- 1 for an output that the reader can do without
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (consumer, valid_to, argument, key, output)
) WITHOUT ROWID;
-- Format 1 marked an optional output with a row of its own, so a key's interval is cut where such a mark begins or ends.
WITH
  mark AS NOT MATERIALIZED (SELECT * FROM want_history WHERE kind = 'optional'),
  piece AS (
    SELECT *, valid_from AS start FROM want_history WHERE kind <> 'optional'
    UNION
    SELECT whole.*, cut.value
    FROM mark CROSS JOIN json_each(json_array(mark.valid_from, mark.valid_to)) AS cut
    CROSS JOIN want_history AS whole USING (consumer, argument)
    WHERE whole.kind = 'remote_state' AND cut.value > whole.valid_from AND (whole.valid_to = 0 OR cut.value < whole.valid_to))
INSERT INTO consumer_key_history
SELECT consumer, argument, substr(key, bar + 1), substr(key, 1, max(bar - 1, 0)), iif(kind = 'state', 'remote_state', kind),
       evidence, rank,
       EXISTS (SELECT 1 FROM mark WHERE consumer = own.consumer AND argument = own.argument
                                    AND valid_from <= start AND (valid_to = 0 OR valid_to > start)),
       lead(start, 1, valid_to) OVER (PARTITION BY consumer, valid_to, argument, key ORDER BY start), start
FROM (SELECT *, iif(kind = 'remote_state', instr(key, '|'), 0) AS bar FROM piece) AS own;
DROP TABLE want_history;
CREATE INDEX consumer_by_key ON consumer_key_history (key, output);

-- Each reader of remote state. Most are instances; one that no plan or state holds has only its address and this row.
CREATE TABLE state_reader_history (
  id     INTEGER NOT NULL,
  node   INTEGER NOT NULL,
  unread TEXT,  -- for one that is no instance, the location of the state that the source makes it read
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;
INSERT INTO state_reader_history
SELECT id, node, NULL, valid_to, valid_from FROM instance_history
WHERE deposed = '' AND id IN (SELECT consumer FROM consumer_key_history WHERE kind = 'remote_state');
CREATE INDEX state_reader_by_node ON state_reader_history (node, valid_to);

-- A SearchTerm: one value that a look-up searches by.
CREATE TABLE search_term_history (
  reader    INTEGER NOT NULL,  -- an instance, or a node where there is only source
  argument  TEXT NOT NULL,
  value     TEXT NOT NULL,     -- empty if it is not kept
  attribute TEXT NOT NULL,     -- of the object
  object    TEXT NOT NULL,     -- the producer key of what it found, or `any TYPE`
  basis     TEXT NOT NULL      -- SearchBasis: how sure it is that the look-up needs this
    CHECK (basis = 'configured' OR basis = 'likely' OR basis = 'guessed'),
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (reader, valid_to, argument, value)
) WITHOUT ROWID;
CREATE INDEX search_term_by_object ON search_term_history (object);

-- Links that no workspace's own exports give. They are kept by name, so either end may be ingested later.
ALTER TABLE stated_link RENAME TO old;
CREATE TABLE stated_link (
  workspace TEXT NOT NULL,
  reader    TEXT NOT NULL,  -- the address of a remote-state reader; empty for mere order between the workspaces
  producer  TEXT NOT NULL,
  evidence  TEXT NOT NULL   -- StatedBy: a user, or Terragrunt's graph
    CHECK (evidence = 'stated' OR evidence = 'terragrunt'),
  PRIMARY KEY (workspace, reader, producer, evidence)
) WITHOUT ROWID;
INSERT INTO stated_link SELECT * FROM old;
DROP TABLE old;

-- Every answer tells of the remote-state readers that have no producer, and finding them takes a pass over all readers.
-- So the result is kept, in one row, until a workspace changes. Without the row, questions work it out.
-- `warned` is a JSON array of the ids of the workspaces that have a row in _link_warning, which takes a question 4 ms to
-- find out for one workspace, and 0.3 s for 900.
ALTER TABLE loose_reader_memo RENAME TO unlinked_reader_memo;
ALTER TABLE unlinked_reader_memo ADD COLUMN warned TEXT;
DELETE FROM unlinked_reader_memo;
DROP TRIGGER workspace_changed;
DROP TRIGGER workspace_forgotten;
CREATE TRIGGER workspace_changed AFTER UPDATE OF digest ON workspace BEGIN DELETE FROM unlinked_reader_memo; END;
CREATE TRIGGER workspace_forgotten AFTER DELETE ON workspace BEGIN DELETE FROM unlinked_reader_memo; END;

---- Query plans ----

-- Recent releases of SQLite take `valid_to = 0` for a rare value, and build an automatic index on it in place of searching
-- a workspace's range of ids. That reads the whole table for each workspace. They build none on a column that leads
-- another index, so each large table has an empty one.
CREATE INDEX node_by_time ON node_history (valid_to) WHERE 0;
CREATE INDEX instance_by_time ON instance_history (valid_to) WHERE 0;
CREATE INDEX edge_by_time ON edge_history (valid_to) WHERE 0;
CREATE INDEX label_by_time ON label_history (valid_to) WHERE 0;
CREATE INDEX attribute_by_time ON attribute_history (valid_to) WHERE 0;
CREATE INDEX argument_by_time ON argument_history (valid_to) WHERE 0;
CREATE INDEX flow_by_time ON flow_history (valid_to) WHERE 0;
CREATE INDEX producer_key_by_time ON producer_key_history (valid_to) WHERE 0;
CREATE INDEX consumer_key_by_time ON consumer_key_history (valid_to) WHERE 0;
CREATE INDEX consumer_key_by_output ON consumer_key_history (output) WHERE 0;  -- in place of consumer_by_key
CREATE INDEX state_reader_by_time ON state_reader_history (valid_to) WHERE 0;
CREATE INDEX indirect_edge_by_time ON indirect_edge_history (valid_to) WHERE 0;
