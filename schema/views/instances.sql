-- The objects that Terraform manages or reads.
CREATE TEMP VIEW instances (  -- Each instance in a plan or a state, and each deposed object.
  workspace,
  address,           -- with instance keys
  deposed,           -- the key of a deposed object; null for the current one
  node,              -- the address in `nodes`
  mode,              -- managed, data or ephemeral
  type,
  cloud_id,          -- its id attribute
  action,            -- no-op, create, read, update, replace, delete, forget, ...; null where no plan lists it
  action_reason,     -- Terraform's own: replace_because_cannot_update, ...
  actions,           -- the plan's list, which gives the order of a replacement: create,delete
  previous_address,  -- where the state has it, if the plan or a pending `moved` block takes it from there
  drift,             -- what a refresh found had happened outside Terraform: update or delete
  in_state,          -- 0 if it is only planned
  tainted,
  importing,
  provider
) AS
SELECT workspace, address, nullif(deposed, ''), block.text,
       iif(kind = 'resource', 'managed', kind), type, cloud_id, action, action_reason, actions, previous_address, drift,
       in_state, tainted, importing, provider
FROM _named_by_workspace AS named JOIN _instance AS instance ON instance.id = named.id AND workspace_id = instance.id >> 32
JOIN address AS block ON block.id = instance.node
                     AND block.id BETWEEN workspace_id << 32 AND (workspace_id << 32) + 0xffffffff
JOIN _node AS node ON node.id = block.id;

CREATE TEMP VIEW attributes (  -- The values that are kept: identifiers and tags, and with `ingest --values` all but secrets.
  workspace,
  address,
  deposed,
  path,     -- id, tags.Name, subnet_ids[0]
  value,
  role      -- own identifies this object, held another; tag; value
) AS
SELECT workspace, address, nullif(deposed, ''), path, value, role
FROM _named AS named JOIN _attribute AS attribute ON attribute.instance = named.id;

CREATE TEMP VIEW changes (  -- Each path that a plan changes, in an instance or a root output.
  workspace,
  address,
  path,
  unknown,            -- 1 if it is known only after apply
  forces_replacement,
  sensitivity_only    -- 1 if the value stays, and only gains or loses its sensitive mark
) AS
SELECT workspace, address, path, unknown, forces_replacement, sensitivity_only
FROM _named AS named JOIN _change USING (id);

-- Whom to ask about an instance or a node: its `owner` tag or label, else its `team`, else the owner of its workspace.
-- Letter case means nothing, the key may have a prefix (`acme:owner`, `example.com/team`), and default tags count. The
-- tags of a part, such as a server's disk, do not, nor those that a data source reads from another's object.
CREATE TEMP VIEW _owner AS
SELECT id,
       coalesce((SELECT value FROM _attribute AS attribute
                 WHERE instance = address.id AND +role = 'tag' AND value <> ''
                   AND (lower(rtrim(path, '"]')) GLOB '*[.:/]owner' OR lower(rtrim(path, '"]')) GLOB '*[.:/]team')
                   AND (path NOT GLOB '*].*' OR path GLOB 'metadata[[]0].*' OR path GLOB 'settings[[]0].*')
                   AND path NOT GLOB 'volume_tags*'
                   AND EXISTS (SELECT 1 FROM _instance AS instance CROSS JOIN _node AS node ON node.id = instance.node
                               WHERE instance.id = attribute.instance AND node.kind = 'resource')
                 ORDER BY rtrim(path, '"]') LIKE '%team', deposed, path LIKE '%"]', length(path), path LIMIT 1),
                (SELECT owner FROM _root WHERE _root.id = address.id >> 32 << 32)) AS owner
FROM address;
