"""tfreach-export: plans each workspace under a tree for `tfreach ingest`, and writes to no backend."""
