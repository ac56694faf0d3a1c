-- The rows of one *_history table as the kept captures show them. A span is a run of kept captures that come from one
-- workspace. Each row is cut to its span and stretched to the next kept capture, and equal rows that then meet are one.
-- The braces are filled in for each table. An interval that is still open ends at the greatest integer here.
CREATE TEMP TABLE rewritten AS
WITH cut AS MATERIALIZED (
  SELECT {renumbered},
         (SELECT min(time) FROM kept WHERE time >= max(valid_from, span_from)) AS since,
         coalesce((SELECT min(time) FROM kept WHERE time >= iif(valid_to = 0, span_to, min(valid_to, span_to))),
                  0x7fffffffffffffff) AS until
  FROM span CROSS JOIN {table} ON "{id}" BETWEEN span_source << 32 AND (span_source << 32) + 0xffffffff
  WHERE valid_from < span_to AND valid_to NOT BETWEEN 1 AND span_from
),
marked AS (
  SELECT *, since IS NOT lag(until) OVER (PARTITION BY {columns} ORDER BY since) AS starts_spell
  FROM cut WHERE since < until
),
numbered AS (
  SELECT *, sum(starts_spell) OVER (PARTITION BY {columns} ORDER BY since) AS spell FROM marked
)
SELECT {columns}, min(since), iif(max(until) = 0x7fffffffffffffff, 0, max(until))
FROM numbered GROUP BY {columns}, spell;
