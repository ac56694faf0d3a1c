-- The identifiers of an :instance that no other object has. An id may be a bare name, and is then no such thing.
SELECT value FROM _attribute
WHERE instance = :instance AND deposed = :deposed AND +role = 'own'
  AND (path IN ('arn', 'self_link')
       OR (path = 'id' AND (value GLOB '*/*/*/*' OR EXISTS (SELECT 1 FROM _producer_key WHERE key = value))));
