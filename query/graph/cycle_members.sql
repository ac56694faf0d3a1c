-- The nodes that lie on a cycle inside their workspace, in :workspace or in all. Ingest has numbered the strongly
-- connected components.
SELECT id FROM _node
WHERE id BETWEEN coalesce(:workspace << 32, 0) AND coalesce((:workspace << 32) + 0xffffffff, 0x7fffffffffffffff)
  AND cycle IS NOT NULL;
