-- The owners of each object of the :workspaces that another workspace may manage too: one type, one id, and one ARN where
-- there is any. A key with a space is a name or a host, which need not be unique. An owner has a row as one that
-- `is_asked` about, and one as a rival of those.
WITH
  owner AS NOT MATERIALIZED (
    SELECT instance.id, key, attribute, cloud_id, file, line,
           -- aws_default_vpc is a VPC, and aws_alb an aws_lb.
           key || ' ' || lower(cloud_id) || ' ' || replace(replace(type, '_default_', '_'), '_alb', '_lb') AS object
    FROM _producer_key
    CROSS JOIN _instance AS instance ON instance.id = producer AND deposed = ''
    CROSS JOIN _node AS node ON node.id = instance.node
    WHERE +cloud_id IS NOT NULL AND action IS NOT 'forget'),  -- a plan that forgets it is handing it over
  shared_key AS MATERIALIZED (
    SELECT own.producer, own.key
    FROM json_each(:workspaces) AS chosen
    CROSS JOIN workspace ON workspace.name = chosen.value
    CROSS JOIN _producer_key AS own ON own.producer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff
    WHERE +own.attribute IN (SELECT value FROM json_each(:identity_paths)) AND instr(own.key, ' ') = 0
      AND EXISTS (SELECT 1 FROM _producer_key AS rival WHERE rival.key = own.key AND rival.producer >> 32 <> workspace.id)
      AND (own.attribute = 'arn' OR NOT EXISTS (SELECT 1 FROM _attribute WHERE instance = own.producer AND path = 'arn'))),
  listed AS (
    SELECT owner.*, 1 AS is_asked FROM shared_key CROSS JOIN owner ON id = producer AND +owner.key = shared_key.key
    UNION ALL
    SELECT owner.*, 0 FROM (SELECT DISTINCT key FROM shared_key) CROSS JOIN owner USING (key))
SELECT DISTINCT workspace, address, file, line, cloud_id, object, is_asked
FROM listed CROSS JOIN _named AS named ON named.id = listed.id
ORDER BY 1, 2;
