-- The declared graph. A CROSS JOIN keeps a table after those before it, so that a filter on a workspace or an address
-- is where the search starts.
CREATE TEMP VIEW nodes (  -- Each thing that a configuration declares.
  workspace,
  address,                -- without instance keys
  kind,                   -- resource, data, ephemeral, action, module, variable, local, output, provider, check or dependency
  type,                   -- the resource type
  module,                 -- the address of the module call that it is in; null in the root module
  file,                   -- relative to the root module; null without source
  line,
  cycle,                  -- the same number for the members of one cycle of a workspace; null outside one
  origin,                 -- the input that declared it: plan, state, dot or source
  create_before_destroy,  -- 1 if its lifecycle block says so; null without its source
  prevent_destroy         -- 1 if its lifecycle block says so; null without its source
) AS
SELECT workspace, address, kind, type, (SELECT text FROM address WHERE id = node.module), file, line, cycle, origin,
       create_before_destroy, prevent_destroy
FROM _named_by_workspace JOIN _node AS node USING (id);

CREATE TEMP VIEW arguments (  -- The arguments of each block.
  workspace,
  address,
  name,        -- with the nested blocks that it is in: ingress.cidr_blocks, lifecycle.ignore_changes
  expression,  -- as written, with literals that may be secret masked
  file,
  line
) AS
SELECT workspace, address, name, expression, file, line
FROM _named AS named JOIN _argument AS argument ON argument.node = named.id;

-- A remote-state reader depends on each output that it takes from another workspace.
CREATE TEMP VIEW _remote_edge AS
SELECT reader.node AS dependent, link.producer AS dependency, link.argument, link.kind
FROM _link AS link JOIN _state_reader AS reader ON reader.id = link.consumer
WHERE link.kind IN ('remote_state', 'dependency') AND link.consumer >> 32 <> link.producer >> 32;

-- A data source depends on the resource of another workspace that it looks up.
CREATE TEMP VIEW _lookup_edge AS
SELECT reader.node AS dependent, owner.node AS dependency, link.argument
FROM _link AS link JOIN _instance AS reader ON reader.id = link.consumer JOIN _instance AS owner ON owner.id = link.producer
WHERE +link.kind = 'lookup' AND link.consumer >> 32 <> link.producer >> 32;

CREATE TEMP VIEW edges (  -- Each direct dependency, once, within and between workspaces.
  workspace,
  dependent,
  dependency_workspace,
  dependency,
  explicit,              -- 1 if depends_on states it
  implicit               -- 1 if a reference implies it; both are 0 where only a graph or a state vouches for it
) AS
SELECT a.workspace, a.address, b.workspace, b.address, explicit, implicit
FROM _edge AS edge JOIN _named a ON a.id = edge.dependent JOIN _named b ON b.id = edge.dependency
UNION ALL
SELECT a.workspace, a.address, b.workspace, b.address, 0, 1
FROM _link AS link
JOIN _state_reader AS reader ON reader.id = link.consumer
JOIN _named a ON a.id = reader.node
JOIN _named b ON b.id = link.producer
WHERE link.kind IN ('remote_state', 'dependency')
  -- One row for all the instances of a reader, without the DISTINCT that would keep filters out of this view.
  -- The search starts at the output, since the instances may read a thousand others.
  AND NOT EXISTS (SELECT 1 FROM _link other CROSS JOIN _state_reader sibling ON sibling.id = other.consumer
                  WHERE other.producer = link.producer AND other.kind = link.kind AND sibling.node = reader.node
                    AND other.key_attribute BETWEEN iif(link.whole_output, link.key_attribute, '')
                                                AND iif(link.whole_output, link.key_attribute, char(0x10ffff))
                    AND other.consumer BETWEEN (SELECT min(id) FROM _state_reader WHERE node = reader.node) AND link.consumer
                    AND (other.consumer < link.consumer OR other.argument < link.argument))
UNION ALL
SELECT a.workspace, a.address, b.workspace, b.address, 0, 1
FROM _link AS link
JOIN _instance AS reader ON reader.id = link.consumer
JOIN _instance AS owner ON owner.id = link.producer AND owner.deposed = ''
JOIN _named a ON a.id = reader.node
JOIN _named b ON b.id = owner.node
WHERE +link.kind = 'lookup' AND link.consumer >> 32 <> link.producer >> 32
  AND NOT EXISTS (SELECT 1 FROM _instance sibling CROSS JOIN _link other ON other.consumer = sibling.id
                  CROSS JOIN _instance AS other_owner ON other_owner.id = other.producer
                  WHERE sibling.node = reader.node AND +other.kind = 'lookup' AND other_owner.node = owner.node
                    AND (other.consumer, other.argument, other.producer, other.attribute)
                        < (link.consumer, link.argument, link.producer, link.attribute));

CREATE TEMP VIEW edge_labels (  -- Each reason for an edge.
  workspace,
  dependent,
  dependency,
  kind,                  -- reference, depends_on, count, for_each, condition, trigger, provider, provisioner, remote_state, lookup, dependency, module or order
  argument,              -- where it stands: tags.VpcId
  reference,             -- as written: module.networking.vpc_id
  file,
  line,
  origin,                -- the input that it came from: plan, state, dot or source; link between workspaces
  approximate,           -- 1 if the input does not say which part of a module is meant
  dependency_workspace
) AS
SELECT a.workspace, a.address, b.address, kind, argument, reference, file, line, origin, approximate, b.workspace
FROM _label AS label JOIN _named a ON a.id = label.dependent JOIN _named b ON b.id = label.dependency
UNION ALL
SELECT a.workspace, a.address, b.address, kind, argument, NULL, NULL, NULL, 'link', 0, b.workspace
FROM _remote_edge AS remote_edge JOIN _named a ON a.id = remote_edge.dependent JOIN _named b ON b.id = remote_edge.dependency
UNION ALL
SELECT a.workspace, a.address, b.address, 'lookup', argument, NULL, NULL, NULL, 'link', 0, b.workspace
FROM _lookup_edge AS lookup_edge JOIN _named a ON a.id = lookup_edge.dependent JOIN _named b ON b.id = lookup_edge.dependency;

CREATE TEMP VIEW conditions (  -- Each precondition, postcondition, variable validation and check assertion.
  workspace,
  address,
  kind,           -- precondition, postcondition, validation or assert; unknown where only a result is known
  expression,     -- null without source
  error_message,
  status,         -- pass, fail, error, unknown, or ambiguous where it or another of its block failed; null without a result
  file,
  line,
  decided,        -- plan or apply; null where the inputs do not tell
  note            -- which instances fail, or why the result cannot be told
) AS
SELECT workspace, address, kind, expression, error_message, status, file, line, decided, note
FROM _named AS named JOIN _condition AS condition ON condition.node = named.id;

-- A block that matches nothing is dead only if no object was ever at, or inside, an address of its chain.
CREATE TEMP VIEW _move_with_past AS
SELECT move.*, status = 'dead' AND EXISTS (
  SELECT 1
  FROM _move AS link
  CROSS JOIN json_each(json_array(link.from_address, link.to_address)) AS endpoint
  CROSS JOIN address INDEXED BY address_by_text ON text BETWEEN endpoint.value AND endpoint.value || '\'
  WHERE link.id = move.id AND link.chain = move.chain AND address.id >> 32 = move.id >> 32
    AND substr(text, length(endpoint.value) + 1, 1) IN ('', '.', '[')
    AND EXISTS (SELECT 1 FROM instance_history AS past
                WHERE (past.id = address.id OR past.node = address.id) AND in_state
                  AND past.valid_from < move.valid_from)) AS once_matched
FROM _move AS move;

CREATE TEMP VIEW moves (  -- Each hop of each chain of moves.
  workspace,
  from_address,
  to_address,
  chain,         -- from 1 in each workspace
  hop,           -- from 1 in each chain
  status,        -- the verdict, as `tfreach moves` gives it
  file,
  line,
  cloud_id,      -- of the object that the chain moves
  belongs_at,    -- where the configuration wants that object, if the chain does not take it there
  note,
  pending        -- 1 if the state does not have this hop yet
) AS
SELECT workspace.name, from_address, to_address, chain, hop, iif(once_matched, 'spent', status), file, line, cloud_id,
       belongs_at, iif(once_matched, 'it matched an object that has since gone', note), pending
FROM workspace CROSS JOIN _move_with_past AS move ON move.id = workspace.id << 32;

CREATE TEMP VIEW handovers (  -- Each `import` and `removed` block.
  workspace,
  kind,       -- import or removed
  address,
  destroy,    -- 1 if a removal destroys the object
  status,     -- pending, spent or unknown
  file,
  line
) AS
SELECT workspace.name, kind, address, destroy, status, file, line
FROM workspace CROSS JOIN _handover AS handover ON handover.id = workspace.id << 32;
