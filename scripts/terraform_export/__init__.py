"""tfreach-export: collects the plan or state of each workspace for `tfreach ingest`, and writes to no backend."""
