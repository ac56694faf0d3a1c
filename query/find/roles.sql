-- The ARNs, now or earlier, of the role of that :name (`/deploy`) among an account's :roles, under any path.
SELECT DISTINCT value FROM attribute_history
WHERE value BETWEEN :roles || '/' AND :roles || '0' AND role <> 'value' AND substr(value, -length(:name)) = :name;
