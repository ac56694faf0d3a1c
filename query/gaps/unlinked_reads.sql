-- What is known of each of the :readers that have no producer. A row has one `output` that it uses, or one `candidate`
-- workspace that it fits, or neither.
WITH reader AS MATERIALIZED (
  SELECT named.id, workspace, address, inputs LIKE '%source%' AS has_source,
         (SELECT location FROM _read_location WHERE reader = named.id) AS location
  FROM json_each(:readers) AS given CROSS JOIN _named AS named ON named.id = given.value
  CROSS JOIN _export AS export ON export.id = named.id >> 32 << 32)
SELECT reader.*, '' AS output, '' AS candidate FROM reader
UNION ALL
SELECT reader.*, output, '' FROM reader CROSS JOIN _state_read ON consumer = reader.id AND output <> ''
UNION ALL
SELECT reader.*, '', (SELECT name FROM workspace WHERE id = producer >> 32)
FROM reader CROSS JOIN _candidate ON consumer = reader.id AND argument = '';
