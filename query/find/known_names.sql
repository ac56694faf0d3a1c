-- Those of the :names that an object has or had as its own or as its Name tag, and those that are an id with its end
-- cut off.
SELECT name FROM (SELECT value AS name FROM json_each(:names))
WHERE EXISTS (SELECT 1 FROM _attribute WHERE value = name AND role <> 'value' AND (+role = 'own' OR +path = 'tags.Name'))
   OR EXISTS (SELECT 1 FROM _former_identifier WHERE value = name)
   OR name GLOB '[a-z]*-[0-9a-f][0-9a-f][0-9a-f][0-9a-f][0-9a-f]*' AND name GLOB '*[0-9]*' AND EXISTS (
     SELECT 1 FROM attribute_history
     WHERE value BETWEEN name || '0' AND name || 'g' AND role <> 'value' AND +role = 'own' AND +path = 'id'
       AND valid_from <= (SELECT time FROM _horizon));
