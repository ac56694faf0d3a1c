-- A row's `valid_from` is not always when its drift began. A block has a new index when another comes before it, and an
-- export without a plan shows no drift at all. So `since` follows a row back through those that said the same.
CREATE TEMP VIEW drift (  -- Each path at which the plan's refresh found another value than the state has.
  workspace,
  address,
  path,    -- tags.Name, ingress[0]; empty where the whole object is gone
  old,     -- as the state has it: a block or a list is JSON; null where it is unset; the id of an object that is gone
  new,     -- as it was found; both are null where the value is not kept
  since,   -- the first of the plans in a row that show it, in ISO 8601
  action   -- update or delete
) AS
SELECT workspace, address, path,
       iif(old_value IN ('true', 'false'), old_value, old_value ->> '$'),
       iif(new_value IN ('true', 'false'), new_value, new_value ->> '$'),
       (WITH RECURSIVE began(time) AS (
          SELECT own.valid_from
          UNION
          SELECT past.valid_from
          FROM began CROSS JOIN drifted_path_history AS past
          WHERE past.instance = own.instance AND past.valid_to BETWEEN 1 AND began.time
            AND past.old_value IS own.old_value AND past.new_value IS own.new_value
            AND (past.path = own.path OR own.new_value IS NOT NULL AND own.path LIKE '%]%'
                 AND substr(past.path, 1, instr(past.path, '[')) = substr(own.path, 1, instr(own.path, '[')))
            AND NOT EXISTS (SELECT 1 FROM export_history AS export
                            WHERE export.id = own.instance >> 32 << 32 AND instr(export.inputs, '"plan"')
                              AND past.valid_to < began.time AND export.valid_from < began.time
                              AND export.valid_to NOT BETWEEN 1 AND past.valid_to))
        SELECT replace(strftime('%Y-%m-%dT%H:%M:%fZ', min(time) / 1000.0, 'unixepoch'), '.000Z', 'Z') FROM began),
       iif(path = '', 'delete', 'update')
FROM _named AS named JOIN _drifted_path AS own ON own.instance = named.id;
