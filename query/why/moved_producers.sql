-- The flows into an instance from objects that the plan moves.
SELECT argument, text AS address, previous_address
FROM _flow CROSS JOIN _instance AS instance ON instance.id = producer AND deposed = '' CROSS JOIN address ON address.id = producer
WHERE consumer = :consumer AND kind = 'value' AND previous_address NOT NULL
ORDER BY 1, 2;
