-- The part of `workspaces` that every answer needs. SQLite takes 1 ms longer to prepare a query of the whole.
CREATE TEMP VIEW _latest_export AS
SELECT workspace.name AS workspace, export.*,
       (SELECT replace(strftime('%Y-%m-%dT%H:%M:%fZ', max(captured_at) / 1000.0, 'unixepoch'), '.000Z', 'Z')
        FROM capture WHERE capture.workspace = workspace.id AND captured_at <= (SELECT time FROM _horizon)) AS captured_at
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32;

-- A view is documented, and `tfreach schema` lists it, when its definition has this form: a comment on the first line,
-- and a column on each line after it.
CREATE TEMP VIEW workspaces (  -- Each workspace, as its latest export gave it.
  workspace,
  captured_at,        -- ISO 8601, in UTC
  terraform_version,
  inputs,             -- a JSON array of plan, state, dot and source
  errored,            -- 1 if the plan failed part of the way
  complete,           -- 0 if the plan was targeted or deferred something
  backend,            -- where its state lives, if the source says
  lineage,            -- of a raw state
  serial,             -- of a raw state
  arguments_checked,  -- how many evaluated arguments were compared with the plan or state; null without source or instances
  arguments_reproduced,  -- how many of those came out as they are recorded
  root,               -- its root module's path in the checkout, or under the PATH where its source was found
  owner,              -- from tfreach.hcl, or else CODEOWNERS
  repository,         -- the URL of the checkout's origin
  revision,           -- the commit that was checked out at the latest ingest
  backend_config,     -- a JSON array of the files for -backend-config, relative to the root
  var_files,          -- the same for -var-file
  cli_workspace,      -- the one that `terraform workspace select` chooses, where that is known
  required_version,   -- the constraints of all its modules on the version of Terraform
  terraform_major,    -- these three are numbers, to compare
  terraform_minor,
  terraform_patch,
  terraform_version_key,  -- a text that sorts as versions do
  kept                -- identifiers, settings or values, as `ingest` was told; null for a capture by release 1.0.0
) AS
SELECT workspace, captured_at, terraform_version, inputs, errored, complete, export.backend, export.lineage, serial,
       arguments_checked, arguments_reproduced, root, owner, repository,
       (SELECT revision FROM capture WHERE capture.workspace = export.id >> 32 AND captured_at <= (SELECT time FROM _horizon)
        ORDER BY captured_at DESC LIMIT 1),
       backend_config, var_files, cli_workspace, required_version,
       (SELECT major FROM _version WHERE version = terraform_version),
       (SELECT minor FROM _version WHERE version = terraform_version),
       (SELECT patch FROM _version WHERE version = terraform_version),
       (SELECT key FROM _version WHERE version = terraform_version),
       kept
FROM _latest_export AS export LEFT JOIN _root ON _root.id = export.id;

CREATE TEMP VIEW captures (  -- Each export that was ingested, whether or not it changed anything.
  workspace,
  captured_at         -- ISO 8601, in UTC
) AS
SELECT workspace.name, replace(strftime('%Y-%m-%dT%H:%M:%fZ', captured_at / 1000.0, 'unixepoch'), '.000Z', 'Z')
FROM workspace JOIN capture ON capture.workspace = workspace.id
WHERE captured_at <= (SELECT time FROM _horizon);

CREATE TEMP VIEW warnings (  -- What answers about a workspace cannot know.
  workspace,
  code,               -- stable, for programs
  message
) AS
SELECT workspace.name, code, message
FROM workspace CROSS JOIN _warning AS warning ON warning.id = workspace.id << 32
UNION ALL
-- SQLite only passes a filter into the arms of a union whose columns have the same types.
SELECT workspace.name, CAST(code AS TEXT), CAST(message AS TEXT)
FROM workspace CROSS JOIN _link_warning ON consumer BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff;
