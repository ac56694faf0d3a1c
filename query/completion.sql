-- The subjects that start with :prefix. Where there are very many, it gives the first few and the last, from which a
-- shell can find their common prefix. A workspace's addresses come only once its name and the colon are typed, and
-- cloud ids after four characters.
WITH present AS NOT MATERIALIZED (
  SELECT id, text FROM address
  WHERE EXISTS (SELECT 1 FROM _node WHERE id = address.id) OR EXISTS (SELECT 1 FROM _instance WHERE id = address.id)
),
qualified(text) AS (
  SELECT name || ':' FROM workspace WHERE substr(name || ':', 1, length(:prefix)) = :prefix AND name || ':' <> :prefix
  UNION
  SELECT name || ':' || text
  FROM workspace CROSS JOIN present ON present.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
  WHERE substr(:prefix, 1, length(name) + 1) = name || ':' AND substr(name || ':' || text, 1, length(:prefix)) = :prefix
),
bare AS NOT MATERIALIZED (
  SELECT text FROM present WHERE :prefix <> '' AND text >= :prefix AND text < :prefix || char(0x10ffff)
),
cloud AS NOT MATERIALIZED (
  SELECT cloud_id AS text FROM _instance
  WHERE length(:prefix) > 3 AND cloud_id >= :prefix AND cloud_id < :prefix || char(0x10ffff)
)
SELECT text FROM (SELECT text FROM qualified ORDER BY text LIMIT 1000)
UNION SELECT text FROM (SELECT text FROM qualified ORDER BY text DESC LIMIT 1)
UNION SELECT text FROM (SELECT DISTINCT text FROM (SELECT text FROM bare ORDER BY text LIMIT 20000) LIMIT 1000)
UNION SELECT text FROM (SELECT text FROM bare ORDER BY text DESC LIMIT 1)
UNION SELECT text FROM (SELECT text FROM cloud ORDER BY text LIMIT 1000)
UNION SELECT text FROM (SELECT text FROM cloud ORDER BY text DESC LIMIT 1)
ORDER BY text;
