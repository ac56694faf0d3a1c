-- Each version of Terraform, a provider or a module that is in use, taken apart as semantic versioning does.
--
--   version              major  minor  patch  key, less its leading zeros
--   v1.10.0              1      10     0      1.10.0~
--   1.10.0-rc.2+build.5  1      10     0      1.10.0-rc.2    `-` sorts before `~`
--   tags/vpc-v1.9.3      1      9      3      1.9.3~
--   v2                   2      0      0      2.0.0~
--
-- A branch or a commit has no row. So that `release/1.2`, `1.2-stable` and `1234567` have none, a prefix or a suffix
-- needs all three numbers, and a single number needs its `v`. The list is short, and is made once for each statement.
CREATE TEMP VIEW _version AS
WITH
  used(version) AS (
    SELECT terraform_version FROM _export UNION SELECT version FROM _provider UNION SELECT version FROM _module_call),
  prefixed AS (SELECT version, rtrim(substr(version, 1, instr(version || '.', '.') - 1), '0123456789') AS prefix FROM used),
  bare AS (
    SELECT *, substr(substr(version, 1, instr(version || '+', '+') - 1), length(prefix) + 1) AS rest FROM prefixed),
  split AS (
    SELECT *, substr(rest, 1, instr(rest || '-', '-') - 1) AS numbers, substr(rest, instr(rest || '-', '-')) AS suffix
    FROM bare),
  numbered AS (
    SELECT *, substr(numbers, instr(numbers || '.', '.') + 1) AS after_major, rtrim(suffix, '0123456789') AS stage
    FROM split
    WHERE numbers NOT GLOB '*[^0-9.]*' AND '.' || numbers || '.' NOT GLOB '*..*' AND numbers NOT GLOB '*.*.*.*'
      AND iif(numbers GLOB '*.*.*', '/' || prefix GLOB '*[-/_@]' OR '/' || prefix GLOB '*[-/_@][vV]',
              suffix = '' AND (prefix GLOB '[vV]' OR (prefix = '' AND numbers GLOB '*.*')))),
  parsed AS MATERIALIZED (
    SELECT version, CAST(numbers AS INTEGER) AS major, CAST(after_major AS INTEGER) AS minor,
           CAST(substr(after_major, instr(after_major || '.', '.') + 1) AS INTEGER) AS patch,
           CASE suffix WHEN '' THEN '~' WHEN stage THEN stage
                       ELSE printf('%s%014d', stage, substr(suffix, length(stage) + 1)) END AS ending
    FROM numbered)
SELECT version, major, minor, patch, printf('%08d.%08d.%08d%s', major, minor, patch, ending) AS key FROM parsed;

CREATE TEMP VIEW module_calls (  -- Each `module` block, and each Terragrunt unit's own source.
  workspace,
  address,             -- without instance keys; `terraform.source` for a unit's
  source,              -- as written, without credentials; null with neither source nor plan
  version,             -- as installed or pinned, or the git ref; null for a local module, or where it is not known
  version_constraint,
  file,
  line,
  major,               -- these three are numbers, to compare; null for a branch or a commit
  minor,
  patch,
  version_key          -- a text that sorts as versions do
) AS
SELECT workspace, address, source, version, version_constraint, file, line,
       (SELECT major FROM _version WHERE version = call.version), (SELECT minor FROM _version WHERE version = call.version),
       (SELECT patch FROM _version WHERE version = call.version), (SELECT key FROM _version WHERE version = call.version)
FROM (
  -- Each part has its own names, so that a join by name reaches into it.
  SELECT workspace, address, source, version, version_constraint, file, line FROM _named JOIN _module_call USING (id)
  UNION ALL
  SELECT name, CAST('terraform.source' AS TEXT), source, version, version_constraint, file, line
  FROM workspace JOIN _module_call AS own ON own.id = workspace.id << 32
  UNION ALL
  -- A call that only a state or a graph shows, or that release 1.0.0 stored.
  SELECT workspace, address, NULL, NULL, NULL, file, line FROM _named JOIN _node AS node USING (id)
  WHERE +kind = 'module' AND NOT EXISTS (SELECT 1 FROM _module_call WHERE id = node.id)
) AS call;

CREATE TEMP VIEW providers (  -- Each provider that a workspace requires or has objects of.
  workspace,
  source,              -- hashicorp/aws; with its host unless that is Terraform's or OpenTofu's registry
  version,             -- as locked; null without a lock file or a saved plan
  version_constraint,  -- those of all its modules
  major,               -- these three are numbers, to compare
  minor,
  patch,
  version_key          -- a text that sorts as versions do
) AS
SELECT workspace.name, provider, version, version_constraint,
       (SELECT major FROM _version WHERE version = own.version), (SELECT minor FROM _version WHERE version = own.version),
       (SELECT patch FROM _version WHERE version = own.version), (SELECT key FROM _version WHERE version = own.version)
FROM workspace CROSS JOIN _provider AS own ON own.id = workspace.id << 32;
