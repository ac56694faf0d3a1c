-- The flows into these instances, and further back through all that can have changed: what has an action in its plan,
-- data sources, and wide values.
WITH RECURSIVE
  inflow(consumer, argument, producer, attribute, kind, evidence) AS NOT MATERIALIZED (
    SELECT consumer, argument, producer, attribute, kind, evidence FROM _flow
    WHERE kind IN ('value', 'trigger', 'defer', 'key', 'wide') AND NOT EXISTS (
      SELECT 1 FROM _instance AS instance CROSS JOIN _node AS node ON node.id = instance.node
      WHERE instance.id = producer AND deposed = '' AND node.kind = 'resource' AND coalesce(action, 'no-op') = 'no-op')),
  reached(id) AS (
    SELECT value FROM json_each(:instances)
    UNION
    SELECT producer FROM reached CROSS JOIN inflow ON consumer = reached.id)
SELECT inflow.* FROM reached CROSS JOIN inflow ON consumer = reached.id;
