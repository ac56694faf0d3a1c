-- Each reader of another workspace's state, and each attribute that a look-up takes from another workspace's object.
WITH link(consumer, argument, producer, attribute, evidence) AS (
  SELECT consumer, '', producer, '', evidence FROM _state_link
  UNION ALL
  SELECT consumer, argument, producer, attribute, evidence FROM _link WHERE kind = 'lookup')
SELECT reader.workspace, reader.address AS reader, argument, workspace.name AS producer,
       iif(argument = '', '', (SELECT text FROM address WHERE id = link.producer)) AS object, attribute,
       evidence IN (SELECT evidence FROM _link_evidence WHERE guessed) AS is_guessed
FROM link CROSS JOIN _named AS reader ON reader.id = consumer CROSS JOIN workspace ON workspace.id = link.producer >> 32;
