-- The terms of the look-ups that found one of these objects, each given as a producer key or as `any TYPE`.
SELECT reader, workspace.name AS workspace, address.text AS address, object, argument, attribute, term.value, basis
FROM json_each(:objects) AS wanted CROSS JOIN _search_term AS term ON object = wanted.value
CROSS JOIN address ON address.id = reader CROSS JOIN workspace ON workspace.id = reader >> 32;
