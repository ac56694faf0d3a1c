-- The readers of a workspace's state that ask for one of these outputs, which it does not have yet.
SELECT DISTINCT workspace || ':' || address AS reader
FROM json_each(:outputs)
CROSS JOIN _settled AS settled ON settled.producer BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
                  AND settled.kind = 'state'
CROSS JOIN _want AS want ON want.consumer = settled.consumer AND want.argument = value
CROSS JOIN _named AS named ON named.id = want.consumer
ORDER BY 1;
