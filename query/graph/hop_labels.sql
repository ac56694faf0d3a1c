-- The labels of the given [dependent, dependency] pairs.
WITH pair(position, dependent, dependency) AS MATERIALIZED (SELECT key, value ->> 0, value ->> 1 FROM json_each(:hops))
SELECT position, ordinal, kind, argument, coalesce(reference, iif(kind IN ('order', 'module', 'provider'),
         (SELECT text FROM address WHERE id = pair.dependency), NULL)) AS reference, file, line, origin, approximate
FROM pair CROSS JOIN _label AS label ON label.dependent = pair.dependent AND label.dependency = pair.dependency
UNION
SELECT position, 0, kind, argument, NULL, NULL, NULL, NULL, 0
FROM pair CROSS JOIN _remote_edge AS hop ON hop.dependent = pair.dependent AND +hop.dependency = pair.dependency
WHERE pair.dependent >> 32 <> pair.dependency >> 32
UNION
SELECT position, 0, 'lookup', argument, NULL, NULL, NULL, NULL, 0
FROM pair CROSS JOIN _lookup_edge AS hop ON hop.dependent = pair.dependent AND +hop.dependency = pair.dependency
WHERE pair.dependent >> 32 <> pair.dependency >> 32
ORDER BY 1, 2, 3, 4;
