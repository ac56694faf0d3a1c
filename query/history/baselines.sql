-- For each workspace: the export to compare with, the latest one, and what both were made from. The first is the
-- earliest from :since to :day_end, which is the same time unless a whole day is meant; or else the last before that.
-- Without :since, it is the one before the latest. Where there is no such export, it is the workspace's first.
WITH span(id, name, first, last) AS MATERIALIZED (
  SELECT id, name, (SELECT min(captured_at) FROM capture WHERE workspace = id),
         (SELECT max(captured_at) FROM capture WHERE workspace = id AND captured_at <= (SELECT time FROM _horizon))
  FROM workspace
),
seen AS MATERIALIZED (
  SELECT *, coalesce((SELECT min(captured_at) FROM capture WHERE workspace = id AND captured_at BETWEEN :since AND :day_end),
                     (SELECT max(captured_at) FROM capture WHERE workspace = id AND captured_at < coalesce(:since, last))) AS earlier
  FROM span
)
SELECT seen.id, name AS workspace, coalesce(earlier, first) AS since, last, earlier IS NULL AS is_late,
       earlier IS NULL AND (SELECT min(first) FROM seen) <= :day_end AS is_new,
       export.inputs, past.inputs AS past_inputs, export.kept, past.kept AS past_kept,
       export.serial <> past.serial AS was_written
FROM seen
CROSS JOIN _export AS export ON export.id = seen.id << 32
LEFT JOIN export_history AS past ON past.id = export.id AND past.valid_from <= coalesce(earlier, first)
                                AND (past.valid_to = 0 OR past.valid_to > coalesce(earlier, first))
ORDER BY name;
