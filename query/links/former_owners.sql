-- Each object that had one of the :spellings as its own identifier and lost it, the latest first.
WITH gone AS (
  SELECT former.*
  FROM (SELECT value AS text FROM json_each(:spellings)) AS spelling
  CROSS JOIN _former_identifier AS former ON former.value = spelling.text
  UNION ALL
  SELECT * FROM _former_identifier AS former WHERE value BETWEEN :host || ':0' AND :host || '::'
  UNION ALL
  SELECT former.* FROM producer_key_history AS past
  CROSS JOIN _former_identifier AS former ON instance = producer AND path = attribute AND former.valid_to = past.valid_to
  WHERE key = lower(:term)
),
best AS (
  SELECT *, min(CASE path WHEN 'id' THEN '1' WHEN 'arn' THEN '2' ELSE path END) FROM gone GROUP BY instance, valid_to
)
SELECT workspace, address, path AS attribute, value, last_seen_at, gone_at, replaced_by,
       (SELECT owner FROM _owner WHERE _owner.id = named.id) AS owner, :term AS term, named.id, valid_to
FROM best CROSS JOIN _named AS named ON named.id = instance
ORDER BY valid_to DESC, 1, 2;
