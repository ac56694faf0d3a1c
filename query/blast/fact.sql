-- The fact for the longest of these schema :paths that has one, and whether a catalogue has the type at all. The
-- response is amended by what the :workspace's plans have shown.
SELECT provider NOT NULL AS is_catalogued, fact.path, role, side_effects,
       coalesce((SELECT min(amended) FROM _amendment AS seen
                 WHERE (seen.id, seen.type, seen.path, seen.requirement)
                     = (:workspace << 32, :type, coalesce(fact.path, :paths ->> 0), :requirement)
                   AND seen.response IS on_change),
                on_change) AS on_change
FROM fact_choice AS choice CROSS JOIN fact_set ON fact_set.id = choice.fact_set
LEFT JOIN fact ON fact.fact_set = fact_set.id AND fact.path IN (SELECT value FROM json_each(:paths))
WHERE choice.type = :type AND requirement = :requirement
ORDER BY fact.path DESC LIMIT 1;
