-- Each reader of another workspace's state, and each attribute that a look-up takes from another workspace's object.
WITH link(consumer, argument, producer, attribute, evidence) AS (
  SELECT consumer, '', producer, '', evidence FROM _match WHERE argument = ''
  UNION ALL
  SELECT consumer, argument, producer, attribute, evidence FROM _link WHERE kind = 'lookup')
SELECT reader.workspace, reader.address AS reader, argument, read.workspace AS producer, read.address AS object, attribute,
       evidence IN (SELECT evidence FROM _link_evidence WHERE guessed) AS is_guessed
FROM link CROSS JOIN _named AS reader ON reader.id = consumer CROSS JOIN _named AS read ON read.id = link.producer;
