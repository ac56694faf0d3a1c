-- What the :instances and :nodes take from other workspaces, and what those take from them.
WITH subject(id) AS MATERIALIZED (SELECT value FROM json_each(:nodes) UNION SELECT value FROM json_each(:instances)
  UNION SELECT _state_reader.id FROM json_each(:nodes) AS given CROSS JOIN _state_reader ON node = given.value WHERE unread IS NOT NULL),
found AS (
  SELECT consumer, argument, producer, attribute, kind FROM subject CROSS JOIN _link ON consumer = subject.id
  UNION
  SELECT consumer, argument, producer, attribute, kind FROM subject CROSS JOIN _link ON producer = subject.id
)
SELECT kind, a.workspace, a.address AS consumer, argument, b.workspace AS producer_workspace, b.address AS producer, attribute
FROM found CROSS JOIN _named a ON a.id = found.consumer CROSS JOIN _named b ON b.id = found.producer
ORDER BY 2, 3, 4, 5, 6, 7, 1;
