-- The hops that :workspace recorded after :since, taken or about to be.
SELECT from_address, to_address, valid_from
FROM move_history
WHERE id = :workspace << 32 AND valid_from BETWEEN :since + 1 AND (SELECT time FROM _horizon)
  AND (status = 'spent' OR (pending AND status NOT IN ('blocked', 'unknown')))
ORDER BY valid_from, chain, hop;
