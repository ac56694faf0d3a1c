-- The paths of the instance :id that its plan changes, and those that take a value from elsewhere.
SELECT path, iif(forces_replacement, 'forced', 'planned') AS sign FROM _change WHERE id = :id
UNION ALL
SELECT argument, CASE WHEN kind = 'ignored' THEN kind WHEN evidence = 'evaluated' THEN evidence ELSE 'inferred' END
FROM _flow WHERE consumer = :id AND kind IN ('value', 'ignored');
