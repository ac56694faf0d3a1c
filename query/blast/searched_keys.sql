-- The producer keys of those of these instances that a look-up may have found, or of all under `:all`.
SELECT producer, own.key, setting = 'generated' AS is_generated,
       NOT EXISTS (SELECT 1 FROM _unique_producer_key AS sole WHERE sole.producer = own.producer AND sole.key = own.key)
         AS is_shared
FROM json_each(:instances) AS wanted CROSS JOIN _producer_key AS own ON producer = wanted.value
WHERE :all OR EXISTS (SELECT 1 FROM _producer_key AS other CROSS JOIN _search_term ON object = other.key
                      WHERE other.producer = own.producer);
