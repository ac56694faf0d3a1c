-- The :most instances that are best matched by the :text, which is in lower case, among the values that begin with
-- :start. With a :tag_step only that tag counts. Those that have or had such a value as their own hide those that only
-- hold one or have the text in their address.
WITH hit(id, path, value, gone_at, tier) AS (
  SELECT instance, path, value, NULL, iif(role = 'own' OR path = 'tags.Name' OR :tag_step NOT NULL, 0, 1)
  FROM _attribute
  WHERE value BETWEEN :start AND :start || char(0x10ffff) AND role <> 'value' AND instr(lower(value), :text)
    AND (:tag_step IS NULL OR +role = 'tag' AND lower(substr(path, -length(:tag_step))) = :tag_step)
  UNION ALL
  SELECT instance, path, value, gone_at, 0 FROM _former_identifier
  WHERE value BETWEEN :start AND :start || char(0x10ffff) AND instr(lower(value), :text) AND :tag_step IS NULL
  UNION ALL
  SELECT id, NULL, text, NULL, 1 FROM address
  WHERE :start = '' AND :tag_step IS NULL AND instr(lower(text), :text)
    AND EXISTS (SELECT 1 FROM _instance AS instance WHERE instance.id = address.id)),
ranked AS (
  SELECT *, CASE WHEN path IS NULL THEN 3 WHEN lower(value) = :text THEN 0 WHEN instr(lower(value), :text) = 1 THEN 1 ELSE 2 END AS rank
  FROM hit),
best AS MATERIALIZED (
  SELECT *, min(printf('%d %d %d %05d %s', tier, rank, gone_at NOT NULL, length(value), iif(path = 'id', '', path))) AS merit
  FROM ranked GROUP BY id),
listed AS (
  SELECT workspace, address, best.*, count(*) OVER () AS total
  FROM best CROSS JOIN _named USING (id) WHERE tier = (SELECT min(tier) FROM best)
  ORDER BY merit, workspace, address LIMIT :most)
SELECT workspace, address, coalesce(path, 'address') AS attribute, value, gone_at, total, :term AS term,
       '["case", "prefix", "part", "address"]' ->> rank AS match, (SELECT owner FROM _owner WHERE _owner.id = listed.id) AS owner
FROM listed ORDER BY merit, workspace, address;
