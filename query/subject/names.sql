-- The addresses and ids that :text could have meant, each with the first workspace that has it. Comparing each of a
-- million would take seconds, so a large store or workspace gives only some: its first, those that contain the text,
-- and those that sort beside it.
WITH span(low, high) AS (
  SELECT coalesce(:workspace << 32, 0), coalesce((:workspace << 32) + 0xffffffff, 0x7fffffffffffffff)
),
nearby_address(name, id) AS (
  SELECT * FROM (SELECT text, id FROM span CROSS JOIN address ON id BETWEEN low AND high LIMIT 10000)
  UNION ALL
  SELECT * FROM (SELECT text, id FROM span CROSS JOIN address ON id BETWEEN low AND high WHERE instr(text, :text) LIMIT 2000)
  UNION ALL
  SELECT * FROM (SELECT text, id FROM address WHERE text >= :text ORDER BY text LIMIT 2000)
  UNION ALL
  SELECT * FROM (SELECT text, id FROM address WHERE text < :text ORDER BY text DESC LIMIT 2000)
),
nearby_id(name, id) AS (
  SELECT * FROM (SELECT cloud_id, id FROM span CROSS JOIN _instance ON id BETWEEN low AND high LIMIT 2000)
  UNION ALL
  SELECT * FROM (SELECT cloud_id, id FROM _instance WHERE cloud_id >= :text ORDER BY cloud_id LIMIT 500)
  UNION ALL
  SELECT * FROM (SELECT cloud_id, id FROM _instance WHERE cloud_id < :text ORDER BY cloud_id DESC LIMIT 500)
),
known(name, id) AS (
  SELECT name, id FROM nearby_address AS near
  WHERE EXISTS (SELECT 1 FROM _node WHERE id = near.id) OR EXISTS (SELECT 1 FROM _instance WHERE id = near.id)
  UNION ALL
  SELECT name, id FROM nearby_id
  WHERE length(name) BETWEEN length(:text) - 3 AND length(:text) + 8 AND substr(name, 1, 2) = substr(:text, 1, 2)
)
SELECT known.name, (SELECT name FROM workspace WHERE id = first >> 32) AS workspace
FROM (SELECT name, min(id) AS first FROM span CROSS JOIN known WHERE id BETWEEN low AND high GROUP BY name) known;
