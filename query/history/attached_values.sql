-- The identifiers that were held, at :time, by the objects of the same workspace that held the id of :instance.
SELECT DISTINCT other.value
FROM attribute_history AS holder
CROSS JOIN attribute_history AS other ON other.instance = holder.instance
WHERE holder.value = :cloud_id AND holder.role <> 'value' AND holder.instance <> :instance
  AND holder.instance BETWEEN :instance >> 32 << 32 AND :instance | 0xffffffff
  AND holder.valid_from <= :time AND holder.valid_to NOT BETWEEN 1 AND :time
  AND other.valid_from <= :time AND other.valid_to NOT BETWEEN 1 AND :time
  AND other.role IN ('own', 'held') AND other.value <> :cloud_id;
