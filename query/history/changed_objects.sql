-- The instances of :workspace whose values or drift changed after :since, and when they last did.
WITH interval(id, valid_from, valid_to) AS (
  SELECT instance, valid_from, valid_to FROM attribute_history
  WHERE instance BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff AND deposed = ''
  UNION ALL
  SELECT instance, valid_from, valid_to FROM setting_history
  WHERE instance BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff AND deposed = ''
  UNION ALL
  SELECT instance, valid_from, valid_to FROM drifted_path_history
  WHERE instance BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
)
SELECT id, max(iif(valid_to BETWEEN 1 AND :until, valid_to, valid_from)) AS time
FROM interval
WHERE valid_from BETWEEN :since + 1 AND :until OR valid_to BETWEEN :since + 1 AND :until
GROUP BY id;
