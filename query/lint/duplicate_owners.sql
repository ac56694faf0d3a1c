-- Objects of the :workspaces that another workspace manages too: one type, one id, and one ARN where there is any. A key
-- with a space is a name or a host, which need not be unique. There is a row for each other owner.
WITH twin AS (
  SELECT DISTINCT mine.id, mine.cloud_id, file, line, theirs.id AS other
  FROM json_each(:workspaces) AS chosen
  CROSS JOIN workspace ON workspace.name = chosen.value
  CROSS JOIN _producer_key AS own ON own.producer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
  CROSS JOIN _instance AS mine ON mine.id = own.producer AND mine.deposed = ''
  CROSS JOIN _node AS node ON node.id = mine.node
  CROSS JOIN _producer_key AS rival ON rival.key = own.key AND rival.producer >> 32 <> workspace.id
  CROSS JOIN _instance AS theirs ON theirs.id = rival.producer AND theirs.deposed = ''
  WHERE instr(own.key, ' ') = 0 AND +theirs.cloud_id = mine.cloud_id COLLATE NOCASE
    AND own.attribute IN (SELECT value FROM json_each(:identity_paths))
    AND (own.attribute = 'arn' OR NOT EXISTS (SELECT 1 FROM _attribute WHERE instance = mine.id AND path = 'arn'))
    -- aws_default_vpc is a VPC, and aws_alb an aws_lb.
    AND (SELECT replace(replace(type, '_default_', '_'), '_alb', '_lb') FROM _node AS node WHERE id = theirs.node)
        = replace(replace(node.type, '_default_', '_'), '_alb', '_lb')
    -- A plan that forgets it is handing it over.
    AND mine.action IS NOT 'forget' AND theirs.action IS NOT 'forget'
)
SELECT mine.workspace, mine.address, file, line, cloud_id, theirs.workspace || ':' || theirs.address AS other
FROM twin CROSS JOIN _named AS mine ON mine.id = twin.id CROSS JOIN _named AS theirs ON theirs.id = twin.other
ORDER BY 1, 2, 6;
