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

---- Links ----
