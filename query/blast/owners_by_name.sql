-- Whom to ask about each of the :objects, which are pairs of a workspace and an address, in their order.
SELECT coalesce((SELECT owner FROM address INDEXED BY address_by_text CROSS JOIN _owner USING (id)
                 WHERE text = wanted.value ->> 1 AND address.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff),
                (SELECT owner FROM _root WHERE _root.id = workspace.id << 32)) AS owner
FROM json_each(:objects) AS wanted LEFT JOIN workspace ON workspace.name = wanted.value ->> 0
ORDER BY wanted.key;
