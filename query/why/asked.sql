-- The objects that a plan changes, moves or imports: of the :instances, or of all if that is null.
WITH object AS (
  SELECT instance.* FROM json_each(:instances) CROSS JOIN _instance AS instance ON instance.id = value
  UNION ALL
  SELECT * FROM _instance WHERE :instances IS NULL)
SELECT object.id, workspace, address, deposed, action
FROM object CROSS JOIN _named AS named ON named.id = object.id
WHERE action NOT IN ('no-op', 'open') OR previous_address NOT NULL OR importing
ORDER BY workspace, address, deposed;
