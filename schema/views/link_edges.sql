-- The edges of the declared graph that leave a workspace, between nodes. They are two plain joins and not one union,
-- so that a recursive query can follow them by index in either direction.
CREATE VIEW remote_state_edge AS
SELECT reader.node AS dependent, link.producer AS dependency, link.argument
FROM link JOIN instance AS reader ON reader.id = link.consumer
WHERE link.kind = 'remote_state' AND link.consumer >> 32 <> link.producer >> 32;

CREATE VIEW lookup_edge AS
SELECT reader.node AS dependent, owner.node AS dependency, link.argument
FROM link JOIN instance AS reader ON reader.id = link.consumer JOIN instance AS owner ON owner.id = link.producer
WHERE link.kind = 'lookup' AND link.consumer >> 32 <> link.producer >> 32;
