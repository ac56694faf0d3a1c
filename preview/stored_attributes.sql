-- The identifiers, tags and values that the store keeps of one workspace's current objects.
SELECT instance, path, value, role FROM _attribute WHERE instance BETWEEN :id AND :id + 0xffffffff AND deposed = '';
