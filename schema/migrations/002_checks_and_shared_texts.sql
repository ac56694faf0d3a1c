-- Format 2. A new store runs 001 and then this, so a table that is not here is as 001 gives it.
--
-- A new table or column goes in three places:
--   1. its section of this file, for as long as format 2 is not released;
--   2. schema/format_1.sql, which shows a store that has not been upgraded in the same shape;
--   3. store/tables.cpp, which fills it from a snapshot.
--
-- To change a table, rename it to `old`, create it anew, copy all its rows, drop `old`, and create its indexes again.
-- Do not use RENAME COLUMN or DROP COLUMN: they fail while any view, even a user's, names something that is missing.
--
-- A coded column has a comment that names its C++ enum, and a CHECK, which tests/store/migration_test.cpp holds to that
-- enum. Write the CHECK with OR: for an IN of more than two values, SQLite builds a table each time.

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

---- The declared graph and instances ----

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
CREATE INDEX attribute_by_value ON attribute_history (value) WHERE role <> 'value';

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
           OR kind = 'wide'),
  evidence     TEXT NOT NULL      -- Evidence: what the flow rests on
    CHECK (evidence = 'evaluated' OR evidence = 'mentioned' OR evidence = 'reference' OR evidence = 'value'
           OR evidence = 'graph'),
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

-- What one version of a provider does with one resource type: a catalogue's facts, amended by what plans have shown.
-- They are copied here, for the types that the store holds, so that `blast` also runs in a stock shell.
CREATE TABLE fact_set (
  id       INTEGER PRIMARY KEY,
  type     TEXT NOT NULL,
  provider TEXT,  -- NULL where no catalogue has the type
  version  TEXT,
  digest   INTEGER NOT NULL
);
CREATE UNIQUE INDEX fact_set_by_type ON fact_set (type);
INSERT INTO fact_set (type, provider, version, digest) SELECT * FROM fact_source;
DROP TABLE fact_source;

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
  side_effects TEXT,  -- a JSON object: for each attribute that an update can leave unknown, 1 if it always does
  observed     TEXT   -- Observed: what plans have shown
    CHECK (observed = 'replace' OR observed = 'update' OR observed = 'both'),
  PRIMARY KEY (fact_set, path)
) WITHOUT ROWID;
INSERT INTO fact
SELECT fact_set.id, path, role, CASE on_unknown WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_unknown END,
       CASE on_change WHEN 'replace?' THEN 'may_replace' WHEN 'update?' THEN 'may_update' ELSE on_change END, when_unset,
       nullif((SELECT json_group_object(rtrim(value, '?'), value NOT LIKE '%?') FROM json_each(side_effects)), '{}'), observed
FROM old JOIN fact_set USING (type);
DROP TABLE old;

---- Links ----
