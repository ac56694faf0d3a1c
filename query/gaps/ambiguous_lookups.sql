-- The look-ups that found one of these :instances or its twin in another workspace, and so are linked to neither.
SELECT DISTINCT workspace, address
FROM json_each(:instances) AS given CROSS JOIN _producer_key AS own ON own.producer = given.value
CROSS JOIN _consumer_key AS reader ON reader.key = own.key AND reader.output = own.output
CROSS JOIN _named AS named ON named.id = reader.consumer
WHERE +reader.kind = 'lookup'
  AND NOT EXISTS (SELECT 1 FROM _winning_key WHERE consumer = reader.consumer AND argument = reader.argument)
ORDER BY 1, 2;
