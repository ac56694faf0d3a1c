-- Tables named *_history hold rows that are true over [valid_from, valid_to), in milliseconds since the Unix epoch.
-- valid_to is 0 while a row is still true: zero takes no bytes. The views in schema/views show the present.
--
-- An id is (workspace id << 32) + a number within the workspace. Each table's key starts with one, so a workspace's rows
-- lie together, are written in order and are found by a range, with no workspace column or index.
--
-- In a WITHOUT ROWID table, declare last the column that is stored last: one outside the key, if there is any.
-- Otherwise integrity_check of SQLite 3.40 reports nulls that are not there.

CREATE TABLE workspace (
  id      INTEGER PRIMARY KEY,
  name    TEXT NOT NULL UNIQUE,
  place   TEXT,  -- where its exports were found, so that the same place keeps its name
  backend TEXT,  -- these two are the last that any export gave, to tell another workspace of the same name
  lineage TEXT,
  digest  TEXT,  -- of the latest snapshot as a whole, so that an unchanged night needs no comparing
  -- A digest of all that the snapshot was made from, so that such a night needs no analysis either; and what was reported.
  inputs_digest      TEXT,
  reported_instances INTEGER,
  reported_warnings  TEXT  -- a JSON array
);
CREATE INDEX workspace_by_place ON workspace (place);

-- One row for each export ingested, changed or not.
CREATE TABLE capture (
  workspace   INTEGER NOT NULL,
  captured_at INTEGER NOT NULL,
  PRIMARY KEY (workspace, captured_at)
) WITHOUT ROWID;

-- Gives every address that a workspace has ever had a lasting id. A block without count or for_each shares it with
-- its only instance.
CREATE TABLE address (
  id   INTEGER PRIMARY KEY,
  text TEXT NOT NULL
);
CREATE INDEX address_by_text ON address (text);

CREATE TABLE export_history (
  id                INTEGER NOT NULL,  -- workspace id << 32
  terraform_version TEXT,
  inputs            TEXT NOT NULL,     -- a JSON array of plan, state, dot, source
  backend           TEXT,
  lineage           TEXT,
  serial            INTEGER,
  errored           INTEGER NOT NULL,
  complete          INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

CREATE TABLE warning_history (
  id      INTEGER NOT NULL,  -- workspace id << 32
  code    TEXT NOT NULL,
  message TEXT NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, code, message)
) WITHOUT ROWID;

CREATE TABLE node_history (
  id     INTEGER NOT NULL,
  kind   TEXT NOT NULL,
  type   TEXT,
  module INTEGER,  -- the call of the module that declares it; NULL in the root module
  origin TEXT NOT NULL,
  file   TEXT,
  line   INTEGER,
  cycle  INTEGER,
  create_before_destroy INTEGER NOT NULL,
  prevent_destroy       INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to)
) WITHOUT ROWID;

CREATE TABLE argument_history (
  node       INTEGER NOT NULL,
  name       TEXT NOT NULL,
  ordinal    INTEGER NOT NULL,  -- tells apart repeated nested blocks
  expression TEXT,
  file       TEXT,
  line       INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (node, valid_to, name, ordinal)
) WITHOUT ROWID;

CREATE TABLE edge_history (
  dependent  INTEGER NOT NULL,
  dependency INTEGER NOT NULL,
  explicit   INTEGER NOT NULL,  -- has a depends_on label
  implicit   INTEGER NOT NULL,  -- has a label that is neither depends_on nor order
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (dependent, valid_to, dependency)
) WITHOUT ROWID;
CREATE INDEX edge_by_dependency ON edge_history (dependency, valid_to, valid_from);

CREATE TABLE label_history (
  dependent   INTEGER NOT NULL,
  dependency  INTEGER NOT NULL,
  ordinal     INTEGER NOT NULL,
  kind        TEXT NOT NULL,
  argument    TEXT,
  reference   TEXT,
  file        TEXT,
  line        INTEGER,
  origin      TEXT NOT NULL,
  approximate INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (dependent, dependency, valid_to, ordinal)
) WITHOUT ROWID;

CREATE TABLE instance_history (
  id               INTEGER NOT NULL,
  deposed          TEXT NOT NULL,  -- empty for the current object
  node             INTEGER NOT NULL,
  provider         TEXT,
  cloud_id         TEXT,
  action           TEXT,
  actions          TEXT,           -- the plan's own list, joined by commas
  action_reason    TEXT,
  previous_address TEXT,
  drift            TEXT,
  in_state         INTEGER NOT NULL,
  tainted          INTEGER NOT NULL,
  importing        INTEGER NOT NULL,
  create_before_destroy INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, deposed)
) WITHOUT ROWID;
CREATE INDEX instance_by_node ON instance_history (node, valid_to);
CREATE INDEX instance_by_cloud_id ON instance_history (cloud_id) WHERE cloud_id IS NOT NULL;

-- The paths that the plan changes, in a current object or a root output.
CREATE TABLE change_history (
  id      INTEGER NOT NULL,
  path    TEXT NOT NULL,
  unknown INTEGER NOT NULL,
  forces_replacement INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, path)
) WITHOUT ROWID;

CREATE TABLE attribute_history (
  instance INTEGER NOT NULL,
  deposed  TEXT NOT NULL,
  path     TEXT NOT NULL,
  value    TEXT NOT NULL,
  role     TEXT NOT NULL,  -- own, held, tag or value
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (instance, valid_to, deposed, path, value)  -- a policy holds many identifiers
) WITHOUT ROWID;
CREATE INDEX attribute_by_value ON attribute_history (value) WHERE role <> 'value';

CREATE TABLE flow_history (
  producer     INTEGER NOT NULL,
  attribute    TEXT NOT NULL,
  consumer     INTEGER NOT NULL,
  argument     TEXT NOT NULL,
  kind         TEXT NOT NULL,
  evidence     TEXT NOT NULL,
  setting      TEXT NOT NULL,
  unknown_only INTEGER NOT NULL,
  lossy        INTEGER NOT NULL,
  -- Both paths as a provider's schema knows them, for finding their facts; NULL where that is the path itself.
  schema_attribute TEXT,
  schema_argument  TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (producer, valid_to, attribute, consumer, argument, kind)
) WITHOUT ROWID;
CREATE INDEX flow_by_consumer ON flow_history (consumer);

CREATE TABLE move_history (
  id           INTEGER NOT NULL,  -- workspace id << 32
  chain        INTEGER NOT NULL,
  hop          INTEGER NOT NULL,
  from_address TEXT NOT NULL,
  to_address   TEXT NOT NULL,
  status       TEXT NOT NULL,
  file         TEXT,
  line         INTEGER,
  cloud_id     TEXT,
  belongs_at   TEXT,
  note         TEXT,
  pending      INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, chain, hop)
) WITHOUT ROWID;

CREATE TABLE move_argument_history (
  id     INTEGER NOT NULL,  -- workspace id << 32
  chain  INTEGER NOT NULL,
  name   TEXT NOT NULL,
  has    TEXT,
  wanted TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, chain, name)
) WITHOUT ROWID;

CREATE TABLE move_collateral_history (
  id      INTEGER NOT NULL,  -- workspace id << 32
  chain   INTEGER NOT NULL,
  address TEXT NOT NULL,
  action  TEXT NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, chain, address)
) WITHOUT ROWID;

CREATE TABLE move_fix_history (
  id           INTEGER NOT NULL,  -- workspace id << 32
  step         INTEGER NOT NULL,
  chain        INTEGER NOT NULL,
  fix_group    INTEGER NOT NULL,  -- steps that only work together
  action       TEXT NOT NULL,     -- add, correct, delete, amend or state_mv
  module       TEXT,
  from_address TEXT NOT NULL,
  to_address   TEXT,
  old_to       TEXT,
  file         TEXT,
  line         INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, step)
) WITHOUT ROWID;

-- `import` and `removed` blocks.
CREATE TABLE handover_history (
  id      INTEGER NOT NULL,  -- workspace id << 32
  kind    TEXT NOT NULL,
  address TEXT NOT NULL,
  ordinal INTEGER NOT NULL,
  destroy INTEGER NOT NULL,
  status  TEXT NOT NULL,
  file    TEXT,
  line    INTEGER,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (id, valid_to, kind, address, ordinal)
) WITHOUT ROWID;

CREATE TABLE condition_history (
  node          INTEGER NOT NULL,
  ordinal       INTEGER NOT NULL,
  kind          TEXT NOT NULL,
  expression    TEXT,
  error_message TEXT,
  status        TEXT,
  file          TEXT,
  line          INTEGER,
  decided       TEXT,
  note          TEXT,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (node, valid_to, ordinal)
) WITHOUT ROWID;

-- A workspace stores only what it offers and what it wants. Links are joins of the two, so neither the order of
-- ingestion nor an interrupted run can leave them out of step.
CREATE TABLE offer_history (
  producer  INTEGER NOT NULL,
  attribute TEXT NOT NULL,
  key       TEXT NOT NULL,
  setting   TEXT NOT NULL,  -- as in flow_history
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (producer, valid_to, attribute, key)
) WITHOUT ROWID;
CREATE INDEX offer_by_key ON offer_history (key);

CREATE TABLE want_history (
  consumer INTEGER NOT NULL,
  argument TEXT NOT NULL,
  key      TEXT NOT NULL,
  kind     TEXT NOT NULL,
  evidence TEXT NOT NULL,
  rank     INTEGER NOT NULL,
  valid_to INTEGER NOT NULL, valid_from INTEGER NOT NULL,
  PRIMARY KEY (consumer, valid_to, argument, key)
) WITHOUT ROWID;
CREATE INDEX want_by_key ON want_history (key);

-- Links that no workspace's own exports give. They are kept by name, so either end may be ingested later.
CREATE TABLE stated_link (
  workspace TEXT NOT NULL,
  reader    TEXT NOT NULL,  -- the address of a remote-state reader; empty for mere order between the workspaces
  producer  TEXT NOT NULL,
  evidence  TEXT NOT NULL,  -- stated or terragrunt
  PRIMARY KEY (workspace, reader, producer, evidence)
) WITHOUT ROWID;

-- Every answer tells of the remote-state readers that have no producer, and finding them takes a pass over all readers.
-- So the result is kept, in one row, until a workspace changes. Without the row, questions work it out.
CREATE TABLE loose_reader_memo (
  readers TEXT NOT NULL  -- a JSON array of instance ids
);
CREATE TRIGGER workspace_changed AFTER UPDATE OF digest ON workspace BEGIN DELETE FROM loose_reader_memo; END;
CREATE TRIGGER workspace_forgotten AFTER DELETE ON workspace BEGIN DELETE FROM loose_reader_memo; END;

-- What providers do with each argument of the types that the store holds: a catalogue's facts, amended by what plans
-- have shown. They are copied here so that `blast` also runs in a stock shell. The longest path that fits applies.
CREATE TABLE fact (
  type         TEXT NOT NULL,
  path         TEXT NOT NULL,
  role         TEXT,  -- required, optional, both, computed or block
  on_unknown   TEXT,  -- replace, update or none; with a ? where that is not certain
  on_change    TEXT,
  when_unset   TEXT,  -- what a replacement makes of it: unknown, null or default
  side_effects TEXT,  -- a JSON array of the attributes that an update leaves unknown, each perhaps with a ?
  observed     TEXT,  -- what plans have shown: replace, update or both
  PRIMARY KEY (type, path)
) WITHOUT ROWID;

CREATE TABLE fact_source (
  type     TEXT PRIMARY KEY,
  provider TEXT,  -- NULL where no catalogue has the type
  version  TEXT,
  digest   INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE observation (
  type   TEXT NOT NULL,
  path   TEXT NOT NULL,
  forces INTEGER NOT NULL,
  PRIMARY KEY (type, path, forces)
) WITHOUT ROWID;

CREATE TABLE imported_catalogue (
  provider TEXT PRIMARY KEY,
  text     TEXT NOT NULL
);
