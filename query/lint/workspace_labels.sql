-- The label of every edge inside the workspace :name.
SELECT dependent, dependency, kind, argument, reference, file, line, origin
FROM workspace CROSS JOIN _label ON dependent BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE workspace.name = :name
ORDER BY dependent, dependency, ordinal;
