-- For :workspace or for all: when it was first and last captured, and the inputs that it has now and had at :since,
-- or at first if that is later.
WITH seen(id, name, first, last) AS MATERIALIZED (
  SELECT id, name, (SELECT min(captured_at) FROM capture WHERE workspace = id),
         (SELECT max(captured_at) FROM capture WHERE workspace = id AND captured_at <= (SELECT time FROM horizon))
  FROM workspace
)
SELECT seen.id, name AS workspace, first, last, (SELECT min(first) FROM seen) <= :since AS store_is_older,
       export.inputs, past.inputs AS past_inputs
FROM seen
CROSS JOIN export ON export.id = seen.id << 32
LEFT JOIN export_history AS past ON past.id = export.id AND past.valid_from <= max(first, :since)
                                AND (past.valid_to = 0 OR past.valid_to > max(first, :since))
WHERE :workspace IS NULL OR seen.id = :workspace
ORDER BY name;
