-- The links that have either end among the ids from :low to :high.
WITH found AS (
  SELECT * FROM _link WHERE consumer BETWEEN :low AND :high
  UNION
  SELECT * FROM _link WHERE :low > 0 AND producer BETWEEN :low AND :high
)
SELECT a.workspace, a.address AS consumer, argument, b.workspace AS producer_workspace, b.address AS producer, attribute,
       kind, evidence
FROM found CROSS JOIN _named a ON a.id = found.consumer CROSS JOIN _named b ON b.id = found.producer
ORDER BY 1, 2, 3, 4, 5;
