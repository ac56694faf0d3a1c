-- The arguments of the :instances that are recorded with another value than the source gives.
SELECT address, differing.path
FROM json_each(:instances) CROSS JOIN _differing_argument AS differing ON differing.instance = value
CROSS JOIN _named AS named ON named.id = differing.instance
ORDER BY address, differing.path;
