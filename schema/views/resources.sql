CREATE TEMP VIEW resources (  -- Each managed instance, with what an inventory or an audit asks of it.
  workspace,
  address,
  type,
  cloud_id,       -- its id attribute
  provider,
  account,        -- its AWS account, Azure subscription or Google project
  region,         -- null also for what is global, such as an IAM role
  owner,          -- its owner tag, else its team tag, else the owner of its workspace
  stateful,       -- 1 if a replacement loses its data; null for a type that no catalogue has
  action,         -- no-op, create, update, replace, delete, forget, ...; null where no plan lists it
  pending_since,  -- the first of the unbroken run of captures whose plans change it; ISO 8601, in UTC
  tags,           -- a JSON object of its tags or labels, with the default ones; null where it can have none
  settings        -- a JSON object in the shape of the state, without what is not kept; null under --no-settings
) AS
SELECT workspace, address, node.type, cloud_id, provider,
       (SELECT account FROM _resource WHERE _resource.instance = instance.id),
       (SELECT region FROM _resource WHERE _resource.instance = instance.id),
       (SELECT owner FROM _owner WHERE _owner.id = instance.id),
       CASE WHEN node.type IN _stateful_type THEN 1
            WHEN node.type IN (SELECT type FROM fact_set WHERE provider IS NOT NULL) THEN 0 END,
       action,
       -- A run starts with a row that follows no pending one.
       iif(action <> 'no-op',
           (SELECT replace(strftime('%Y-%m-%dT%H:%M:%fZ', max(run.valid_from) / 1000.0, 'unixepoch'), '.000Z', 'Z')
            FROM instance_history AS run
            WHERE run.id = instance.id AND run.deposed = '' AND run.valid_from <= instance.valid_from
              AND NOT EXISTS (SELECT 1 FROM instance_history AS earlier
                              WHERE earlier.id = run.id AND earlier.valid_to = run.valid_from AND earlier.deposed = ''
                                AND earlier.action <> 'no-op')),
           NULL),
       (SELECT tags FROM _resource WHERE _resource.instance = instance.id),
       (SELECT coalesce((SELECT json_patch(settings, naming_settings) FROM _resource
                         WHERE _resource.instance = instance.id AND naming_settings IS NOT NULL), settings)
        FROM _setting WHERE _setting.instance = instance.id AND _setting.deposed = '')
FROM _named AS named JOIN _instance AS instance USING (id) CROSS JOIN _node AS node ON node.id = instance.node
WHERE +node.kind = 'resource' AND +instance.deposed = '';
