-- The conditions of :workspace that came, went or changed their result after :since. A condition goes by its text, so
-- one that only moves in its file has not changed.
WITH interval AS (
  SELECT node, kind, expression, valid_from > :since AS is_new, iif(valid_from > :since, valid_from, valid_to) AS time,
         coalesce(status, 'none') AS status
  FROM condition_history, (SELECT time AS until FROM _horizon)
  WHERE node BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
    AND (valid_from <= :since AND valid_to BETWEEN :since + 1 AND until
         OR valid_from BETWEEN :since + 1 AND until AND valid_to NOT BETWEEN 1 AND until)
),
pair AS (
  SELECT node, kind, expression, max(time) AS time,
         max(iif(is_new, NULL, status)) AS was, max(iif(is_new, status, NULL)) AS now
  FROM interval GROUP BY node, kind, expression
)
SELECT (SELECT text FROM address WHERE id = node) AS address, time,
       CASE WHEN was IS NULL THEN 'condition_added' WHEN now IS NULL THEN 'condition_removed'
            ELSE 'condition_changed' END AS change,
       kind, expression, nullif(was, 'none') AS was, nullif(now, 'none') AS now
FROM pair
WHERE pair.was IS NOT pair.now
ORDER BY kind, expression;
