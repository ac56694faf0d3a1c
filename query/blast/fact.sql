-- The fact for one argument of a type, and whether a catalogue has the type at all.
SELECT provider, role, on_change, side_effects, fact.path
FROM fact_source LEFT JOIN fact ON fact.type = fact_source.type AND instr(:path || '.', path || '.') = 1
WHERE fact_source.type = :type
ORDER BY fact.path DESC LIMIT 1;
