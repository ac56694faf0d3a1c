-- The identifiers that the instance :id lost at that :time, and that no object has now.
SELECT DISTINCT value FROM _former_identifier AS former
WHERE instance = :id AND valid_to = :time
  AND NOT EXISTS (SELECT 1 FROM _attribute AS now WHERE now.value = former.value AND now.role <> 'value' AND +now.role = 'own');
