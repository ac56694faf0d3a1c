-- The rows that are true now. Every other view and question reads these and never a *_history table, so that `--at`
-- only has to lay temporary views over them with another predicate.
CREATE VIEW export    AS SELECT * FROM export_history    WHERE valid_to = 0;
CREATE VIEW warning   AS SELECT * FROM warning_history   WHERE valid_to = 0;
CREATE VIEW node      AS SELECT * FROM node_history      WHERE valid_to = 0;
CREATE VIEW argument  AS SELECT * FROM argument_history  WHERE valid_to = 0;
CREATE VIEW edge      AS SELECT * FROM edge_history      WHERE valid_to = 0;
CREATE VIEW label     AS SELECT * FROM label_history     WHERE valid_to = 0;
CREATE VIEW instance  AS SELECT * FROM instance_history  WHERE valid_to = 0;
CREATE VIEW change    AS SELECT * FROM change_history    WHERE valid_to = 0;
CREATE VIEW attribute AS SELECT * FROM attribute_history WHERE valid_to = 0;
CREATE VIEW flow      AS SELECT * FROM flow_history      WHERE valid_to = 0;
CREATE VIEW move      AS SELECT * FROM move_history      WHERE valid_to = 0;
CREATE VIEW condition AS SELECT * FROM condition_history WHERE valid_to = 0;
CREATE VIEW offer     AS SELECT * FROM offer_history     WHERE valid_to = 0;
CREATE VIEW want      AS SELECT * FROM want_history      WHERE valid_to = 0;
CREATE VIEW handover  AS SELECT * FROM handover_history  WHERE valid_to = 0;
CREATE VIEW move_argument   AS SELECT * FROM move_argument_history   WHERE valid_to = 0;
CREATE VIEW move_collateral AS SELECT * FROM move_collateral_history WHERE valid_to = 0;
CREATE VIEW move_fix        AS SELECT * FROM move_fix_history        WHERE valid_to = 0;

-- The latest time that the views show. `--at` replaces this view too.
CREATE VIEW horizon AS SELECT 0x7fffffffffffffff AS time;

-- An id with its readable names. The join is stated both ways, so that a search can start from either table. SQLite
-- copies the whole of this view to serve a LEFT JOIN: use the two tables there.
CREATE VIEW named AS
SELECT address.id, workspace.name AS workspace, address.text AS address
FROM address
JOIN workspace ON workspace.id = address.id >> 32
              AND address.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff;
