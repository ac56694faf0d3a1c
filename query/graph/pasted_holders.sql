-- The instances that hold a copy of an identifier of the given instances.
SELECT DISTINCT named.workspace, named.address
FROM json_each(:instances) AS given CROSS JOIN _link AS link ON producer = given.value CROSS JOIN _named AS named ON named.id = consumer
WHERE link.kind = 'pasted'
ORDER BY 1, 2;
