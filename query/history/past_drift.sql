-- The drift of :workspace at :time. A row without a path is of an instance whose paths are not known.
SELECT instance.id AS instance, instance.drift, drifted.path, old_value, new_value
FROM instance_history AS instance
LEFT JOIN drifted_path_history AS drifted
  ON drifted.instance = instance.id AND drifted.valid_from <= :time AND drifted.valid_to NOT BETWEEN 1 AND :time
WHERE instance.id BETWEEN :workspace << 32 AND (:workspace << 32) + 0xffffffff AND instance.drift IS NOT NULL
  AND deposed = '' AND instance.valid_from <= :time AND instance.valid_to NOT BETWEEN 1 AND :time
ORDER BY 1, 3;
