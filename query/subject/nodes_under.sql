-- The nodes whose address starts with the prefix, in the workspace whose ids start at :first.
SELECT id
FROM _node AS node
CROSS JOIN address USING (id)
WHERE node.id BETWEEN :first AND :first + 0xffffffff AND substr(text, 1, length(:prefix)) = :prefix;
