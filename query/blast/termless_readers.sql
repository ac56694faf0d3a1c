-- The look-ups of these instances of which the store does not say what they search by. A look-up that gives a list of
-- objects is left out.
SELECT DISTINCT workspace.name AS workspace, address.text AS address
FROM json_each(:instances) AS wanted CROSS JOIN _link AS link ON link.producer = wanted.value
CROSS JOIN address ON address.id = link.consumer CROSS JOIN workspace ON workspace.id = link.consumer >> 32
WHERE link.kind = 'lookup' AND (link.evidence <> 'identifier' OR link.argument IN ('id', 'arn'))
  AND NOT EXISTS (SELECT 1 FROM _search_term WHERE reader = link.consumer);
