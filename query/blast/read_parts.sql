-- What each reader of these :outputs takes from it, as the producer's path: all that is linked, and each part of that
-- which flows on from the reader.
WITH taken AS MATERIALIZED (
  SELECT producer, attribute, key_attribute, consumer, argument, whole_output
  FROM json_each(:outputs) CROSS JOIN _link ON producer = value)
SELECT producer, consumer, key_attribute, attribute FROM taken
UNION ALL
SELECT DISTINCT taken.producer, taken.consumer, key_attribute,
       taken.attribute || substr(flow.attribute, length(taken.argument) + 1)
FROM taken CROSS JOIN _flow AS flow ON flow.producer = taken.consumer
  AND flow.attribute > taken.argument AND flow.attribute < taken.argument || char(0x10ffff)
WHERE whole_output;
