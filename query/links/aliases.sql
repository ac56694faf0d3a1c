-- The identifiers of an :instance that no other object has. An `id` that is only a bare name is left out, as others may
-- have the same.
SELECT value FROM _attribute
WHERE instance = :instance AND deposed = :deposed AND +role = 'own'
  AND path IN (SELECT value FROM json_each(:identity_paths))
  AND (path <> 'id' OR value GLOB '*/*/*/*' OR EXISTS (SELECT 1 FROM _producer_key WHERE key = value));
