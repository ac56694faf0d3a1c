-- The type's fact for the longest of these schema paths that has one, and whether a catalogue has the type at all.
SELECT provider NOT NULL AS is_catalogued, path, role, on_change, side_effects
FROM fact_set LEFT JOIN fact ON fact_set = fact_set.id AND path IN (SELECT value FROM json_each(:paths))
WHERE type = :type
ORDER BY path DESC LIMIT 1;
