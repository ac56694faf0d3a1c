-- Identifiers whose object has gone, in an argument of the :workspaces that is pasted or under ignore_changes.
WITH span(low, high) AS MATERIALIZED (
  SELECT workspace.id << 32, (workspace.id << 32) + 0xffffffff
  FROM json_each(:workspaces) CROSS JOIN workspace ON name = value
),
held(consumer, argument, key, how) AS (
  SELECT consumer, argument, key, evidence
  FROM span CROSS JOIN _want ON consumer BETWEEN low AND high WHERE kind = 'pasted'
  UNION
  SELECT consumer, path, value, 'ignored'
  FROM span
  CROSS JOIN _flow ON producer BETWEEN low AND high AND kind = 'ignored'
  CROSS JOIN _attribute AS attribute ON instance = consumer AND attribute.deposed = '' AND path = argument AND +role = 'held'
  CROSS JOIN _instance AS instance ON instance.id = consumer AND instance.deposed = ''
  WHERE coalesce(action, '') NOT IN ('replace', 'delete', 'forget')
),
dead AS (
  SELECT consumer, argument, how, producer, value, gone_at, replaced_by, max(departure.valid_to)
  FROM held
  CROSS JOIN offer_history AS past USING (key)
  CROSS JOIN _departure AS departure ON instance = producer AND path = past.attribute AND departure.valid_to = past.valid_to
  WHERE NOT EXISTS (SELECT 1 FROM _offer AS offer WHERE offer.key = held.key)
  GROUP BY consumer, argument, held.key
)
SELECT holder.workspace, holder.address,
       argument || ' holds ' || value || ', which ' || owner.workspace || ':' || owner.address || ' had until '
         || gone_at || coalesce(', when ' || replaced_by || ' took its place', '') || '. '
         || CASE how WHEN 'ignored' THEN 'No plan will mend it, because ignore_changes covers it.'
                     WHEN 'variable' THEN 'No reference will mend it: correct the variable that gives it.'
                     WHEN 'state' THEN 'The state shows no reference that would mend it; a plan would tell for sure.'
                     ELSE 'No reference will mend it: correct it, or refer to the object.' END AS message,
       file, line
FROM dead
CROSS JOIN _named AS holder ON holder.id = consumer
CROSS JOIN _named AS owner ON owner.id = producer
CROSS JOIN _instance AS instance ON instance.id = consumer AND deposed = ''
CROSS JOIN _node AS node ON node.id = instance.node;
