-- The labels of the given [dependent, dependency] pairs. A block that reads a thousand states is in a thousand pairs,
-- so its links are listed once, and then matched with them.
WITH
  pair(position, dependent, dependency) AS MATERIALIZED (SELECT key, value ->> 0, value ->> 1 FROM json_each(:hops)),
  reader(id) AS MATERIALIZED (SELECT DISTINCT dependent FROM pair WHERE dependent >> 32 <> dependency >> 32),
  hop AS MATERIALIZED (
    SELECT dependent, dependency, kind, argument FROM reader CROSS JOIN _remote_edge ON dependent = reader.id
    UNION
    SELECT dependent, dependency, 'lookup', argument FROM reader CROSS JOIN _lookup_edge ON dependent = reader.id)
SELECT position, ordinal, kind, argument, coalesce(reference, iif(kind IN ('order', 'module', 'provider'),
         (SELECT text FROM address WHERE id = pair.dependency), NULL)) AS reference, file, line, origin, approximate
FROM pair CROSS JOIN _label AS label ON label.dependent = pair.dependent AND label.dependency = pair.dependency
UNION
SELECT position, 0, kind, argument, NULL, NULL, NULL, NULL, 0 FROM hop CROSS JOIN pair USING (dependent, dependency)
ORDER BY 1, 2, 3, 4;
