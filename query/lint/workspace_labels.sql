-- The label of every edge inside the workspace :name. Sorting the labels of each edge here would double the time.
SELECT dependent, dependency, ordinal, kind, argument, reference, file, line, origin
FROM workspace CROSS JOIN _label ON dependent BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
WHERE workspace.name = :name;
