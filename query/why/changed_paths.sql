-- The paths that the plans change in these instances.
SELECT change.id, change.path, unknown, forces_replacement, sensitivity_only
FROM json_each(:instances)
CROSS JOIN _change AS change ON change.id = value
ORDER BY 1, 2;
