-- The edges of :workspace that came, went or changed their kind after :since.
WITH interval AS (
  SELECT dependent, dependency, valid_from > :since AS is_new, iif(valid_from > :since, valid_from, valid_to) AS time,
         CASE WHEN explicit AND implicit THEN 'both' WHEN explicit THEN 'depends_on'
              WHEN implicit THEN 'reference' ELSE 'order' END AS kind
  FROM edge_history, (SELECT time AS until FROM _horizon)
  WHERE dependent BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
    AND (valid_from <= :since AND valid_to BETWEEN :since + 1 AND until
         OR valid_from BETWEEN :since + 1 AND until AND valid_to NOT BETWEEN 1 AND until)
),
pair AS (
  SELECT dependent, dependency, max(time) AS time, max(iif(is_new, NULL, kind)) AS was, max(iif(is_new, kind, NULL)) AS now
  FROM interval GROUP BY dependent, dependency
)
SELECT (SELECT text FROM address WHERE id = dependent) AS address, time,
       CASE WHEN was IS NULL THEN 'edge_added' WHEN now IS NULL THEN 'edge_removed' ELSE 'edge_changed' END AS change,
       (SELECT text FROM address WHERE id = pair.dependency) AS dependency, was, now
FROM pair
WHERE was IS NOT now
ORDER BY 4;
