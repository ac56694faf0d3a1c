-- The readers of a workspace's state that ask for one of these outputs, which it does not have yet.
SELECT DISTINCT workspace || ':' || address AS reader, used.consumer AS id
FROM json_each(:outputs)
CROSS JOIN _state_link AS state ON state.producer BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff
CROSS JOIN _state_read AS used ON used.consumer = state.consumer AND used.argument = value
CROSS JOIN _named AS named ON named.id = used.consumer
ORDER BY 1;
