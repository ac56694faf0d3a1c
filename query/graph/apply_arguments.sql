-- The arguments of each apply that gets round the loops of the :workspace of that name. Terraform refuses targets
-- that leave out a pending move, so an apply that only refreshes first takes any moves into the state.
WITH target AS (
  SELECT target.* FROM workspace CROSS JOIN _apply_target AS target ON target.id = workspace.id << 32
  WHERE name = :workspace)
SELECT apply, ordinal, '-target=' || address AS argument FROM target
UNION ALL
SELECT 0, 0, '-refresh-only' FROM (SELECT id FROM target LIMIT 1) AS one
WHERE EXISTS (SELECT 1 FROM _instance WHERE id BETWEEN one.id AND one.id + 0xffffffff AND previous_address IS NOT NULL)
ORDER BY 1, 2;
