-- The arguments of managed instances that take their value from a data source which has, or once had, one of the
-- :identifiers, and of which the store has no value. Where the data source has been read again since, the argument
-- still has the old id only if a plan is about to change it.
SELECT DISTINCT flow.consumer AS id, flow.argument, source_node.type, held.path AS held_at, flow.attribute AS read_from
FROM json_each(:identifiers) AS wanted
CROSS JOIN _horizon
CROSS JOIN attribute_history AS held ON held.value = wanted.value AND held.valid_from <= time
CROSS JOIN _instance AS source ON source.id = held.instance
CROSS JOIN _node AS source_node ON source_node.id = source.node AND source_node.kind = 'data'
CROSS JOIN _flow AS flow ON flow.producer = source.id AND flow.kind IN ('value', 'ignored')
WHERE NOT EXISTS (SELECT 1 FROM _attribute WHERE instance = flow.consumer AND path = flow.argument)
  AND (held.valid_to = 0 OR held.valid_to > time OR EXISTS (SELECT 1 FROM _change WHERE id = flow.consumer AND path = flow.argument));
