-- The attributes of these instances that anything reads.
SELECT producer, attribute FROM json_each(:instances) CROSS JOIN _flow ON producer = value
UNION
SELECT producer, attribute FROM json_each(:instances) CROSS JOIN _link ON producer = value;
