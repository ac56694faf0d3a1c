-- What the arguments of :node read. The kinds count and for_each stand for the arguments of those names.
SELECT dependency, iif(kind = 'reference', argument, kind) AS argument
FROM _label WHERE dependent = :node AND kind IN ('reference', 'count', 'for_each');
