-- The rows that are true now. Every other view and question reads these and never a *_history table, so that `--at`
-- only has to lay temporary views over them with another predicate.
CREATE VIEW _export    AS SELECT * FROM export_history    WHERE valid_to = 0;
CREATE VIEW _warning   AS SELECT * FROM warning_history   WHERE valid_to = 0;
CREATE VIEW _node      AS SELECT * FROM node_history      WHERE valid_to = 0;
CREATE VIEW _argument  AS SELECT * FROM argument_history  WHERE valid_to = 0;
CREATE VIEW _edge      AS SELECT * FROM edge_history      WHERE valid_to = 0;
CREATE VIEW _label     AS SELECT * FROM label_history     WHERE valid_to = 0;
CREATE VIEW _instance  AS SELECT * FROM instance_history  WHERE valid_to = 0;
CREATE VIEW _change    AS SELECT * FROM change_history    WHERE valid_to = 0;
CREATE VIEW _attribute AS SELECT * FROM attribute_history WHERE valid_to = 0;
CREATE VIEW _flow      AS SELECT * FROM flow_history      WHERE valid_to = 0;
CREATE VIEW _move      AS SELECT * FROM move_history      WHERE valid_to = 0;
CREATE VIEW _condition AS SELECT * FROM condition_history WHERE valid_to = 0;
CREATE VIEW _offer     AS SELECT * FROM offer_history     WHERE valid_to = 0;
CREATE VIEW _want      AS SELECT * FROM want_history      WHERE valid_to = 0;
CREATE VIEW _handover  AS SELECT * FROM handover_history  WHERE valid_to = 0;
CREATE VIEW _move_argument   AS SELECT * FROM move_argument_history   WHERE valid_to = 0;
CREATE VIEW _move_collateral AS SELECT * FROM move_collateral_history WHERE valid_to = 0;
CREATE VIEW _move_fix        AS SELECT * FROM move_fix_history        WHERE valid_to = 0;

-- The latest time that the views show. `--at` replaces this view too.
CREATE VIEW _horizon AS SELECT 0x7fffffffffffffff AS time;

-- An id with its readable names. The join is stated both ways, so that a search can start from either table. SQLite
-- copies the whole of this view to serve a LEFT JOIN: use the two tables there.
CREATE VIEW _named AS
SELECT address.id, workspace.name AS workspace, address.text AS address
FROM address
JOIN workspace ON workspace.id = address.id >> 32
              AND address.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff;
