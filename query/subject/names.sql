-- Every address and id that a subject could have meant, each with the first workspace that has it.
WITH span(low, high) AS (
  SELECT coalesce(:workspace << 32, 0), coalesce((:workspace << 32) + 0xffffffff, 0x7fffffffffffffff)
),
known(name, id) AS (
  SELECT text, id FROM span CROSS JOIN address ON id BETWEEN low AND high
  WHERE EXISTS (SELECT 1 FROM node WHERE id = address.id) OR EXISTS (SELECT 1 FROM instance WHERE id = address.id)
  UNION ALL
  SELECT cloud_id, id FROM span CROSS JOIN instance ON id BETWEEN low AND high
  WHERE length(cloud_id) BETWEEN length(:text) - 3 AND length(:text) + 8 AND substr(cloud_id, 1, 2) = substr(:text, 1, 2)
)
SELECT known.name, (SELECT name FROM workspace WHERE id = first >> 32) AS workspace
FROM (SELECT name, min(id) AS first FROM known GROUP BY name) known;
