-- Where the latest capture of workspace ?1, at ?2, has no plan or follows one that had none: the last time before that
-- at which there was a plan, or 0. Otherwise no row.
SELECT (SELECT coalesce(max(captured_at), 0)
        FROM export_history AS planned
        CROSS JOIN capture ON workspace = ?1 AND captured_at >= planned.valid_from AND captured_at < planned.valid_to
        WHERE planned.id = unplanned.id AND instr(planned.inputs, '"plan"'))
FROM export_history AS unplanned
WHERE id = ?1 << 32 AND valid_to IN (0, ?2) AND NOT instr(inputs, '"plan"');
