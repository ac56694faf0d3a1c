-- The flows into a root output. A fresh one is sure to bring a new value once its producer is replaced.
SELECT producer, attribute, argument,
       set_by = 'generated' AND evidence = 'evaluated' AND NOT lossy AND NOT unknown_only AS fresh
FROM _flow
WHERE consumer = :id AND kind = 'output';
