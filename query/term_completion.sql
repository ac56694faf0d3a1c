-- The identifiers and tag values that start with :prefix: the first, and the last, as in completion.sql.
WITH term AS NOT MATERIALIZED (
  SELECT value FROM _attribute WHERE role <> 'value' AND value >= :prefix AND value < :prefix || char(0x10ffff)
)
SELECT value FROM (SELECT DISTINCT value FROM term ORDER BY value LIMIT 1000)
UNION
SELECT value FROM (SELECT value FROM term ORDER BY value DESC LIMIT 1)
ORDER BY value;
