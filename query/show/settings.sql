-- Each setting of the :instances that has a value. The keys of settings need no quotes, though SQLite gives some those.
SELECT address, nullif(deposed, '') AS deposed, replace(substr(part.fullkey, 3), '"', '') AS path,
       iif(part.type IN ('true', 'false'), part.type, CAST(part.atom AS TEXT)) AS value
FROM json_each(:instances) AS wanted
CROSS JOIN _setting AS setting ON setting.instance = wanted.value
CROSS JOIN _named AS named ON named.id = setting.instance
CROSS JOIN json_tree(setting.settings) AS part
WHERE part.atom <> ''
ORDER BY address, deposed, part.id;
