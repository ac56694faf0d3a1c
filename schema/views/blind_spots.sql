-- A query has no gaps, so one that looks for faults adds these rows, and its empty answer then means that there is none.
CREATE TEMP VIEW blind_spots (  -- Each topic on which a workspace's rows may be missing from the other views.
  workspace,
  topic,      -- resources, pending, drift or modules
  note        -- why; it starts with `unknown:`
) AS
SELECT name, topic, 'unknown: ' || reason FROM (
  SELECT name, topic.column1 AS topic,
         CASE WHEN topic.column1 = 'resources' THEN CASE
                WHEN inputs NOT LIKE '%plan%' AND inputs NOT LIKE '%state%' THEN 'no plan or state'
                WHEN kept IS NULL THEN 'ingested by release 1.0.0'
                ELSE (SELECT min(code) FROM _warning
                      WHERE id = export.id AND code IN ('empty-state', 'instances-carried', 'no-prior-state')) END
              WHEN topic.column1 = 'modules' THEN CASE
                WHEN inputs NOT LIKE '%plan%' AND inputs NOT LIKE '%source%' THEN 'no source or plan'
                WHEN kept IS NULL THEN 'ingested by release 1.0.0'
                -- A plan lists every call, whatever became of the source.
                ELSE (SELECT min(code) FROM _warning
                      WHERE id = export.id AND (code = 'no-configuration' OR inputs NOT LIKE '%plan%'
                                                AND code IN ('module-not-installed', 'source-error'))) END
              WHEN inputs NOT LIKE '%plan%' THEN 'no plan'
              WHEN topic.column1 = 'drift' AND kept IS NULL THEN 'ingested by release 1.0.0'
              ELSE (SELECT min(code) FROM _warning
                    WHERE id = export.id AND (code = 'partial-plan' OR code = 'no-actions' AND topic.column1 = 'pending'))
         END AS reason
  FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32
  CROSS JOIN (VALUES ('resources'), ('pending'), ('drift'), ('modules')) AS topic)
WHERE reason IS NOT NULL;
