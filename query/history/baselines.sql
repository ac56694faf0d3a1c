-- For :workspace or for all: the export to compare with, the latest one, and the inputs of both. The first is the
-- earliest from :since to :day_end, which is the same time unless a whole day is meant; or else the last before that.
-- Where there is neither, it is the workspace's first.
WITH seen(id, name, earlier, first, last) AS MATERIALIZED (
  SELECT id, name,
         coalesce((SELECT min(captured_at) FROM capture WHERE workspace = id AND captured_at BETWEEN :since AND :day_end),
                  (SELECT max(captured_at) FROM capture WHERE workspace = id AND captured_at < :since)),
         (SELECT min(captured_at) FROM capture WHERE workspace = id),
         (SELECT max(captured_at) FROM capture WHERE workspace = id AND captured_at <= (SELECT time FROM _horizon))
  FROM workspace
)
SELECT seen.id, name AS workspace, coalesce(earlier, first) AS since, last, earlier IS NULL AS is_late,
       earlier IS NULL AND (SELECT min(first) FROM seen) <= :day_end AS is_new,
       export.inputs, past.inputs AS past_inputs
FROM seen
CROSS JOIN _export AS export ON export.id = seen.id << 32
LEFT JOIN export_history AS past ON past.id = export.id AND past.valid_from <= coalesce(earlier, first)
                                AND (past.valid_to = 0 OR past.valid_to > coalesce(earlier, first))
WHERE :workspace IS NULL OR seen.id = :workspace
ORDER BY name;
