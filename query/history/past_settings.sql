-- The settings that these instances had at :time.
SELECT instance, (SELECT text FROM shared_text WHERE shared_text.id = settings) AS settings
FROM json_each(:instances) AS asked
CROSS JOIN setting_history ON instance = asked.value
WHERE deposed = '' AND valid_from <= :time AND valid_to NOT BETWEEN 1 AND :time;
