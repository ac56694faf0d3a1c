"""tfreach-export: collects the plan or state of each workspace for `tfreach ingest`, and writes to no backend.

`cli` runs the whole export. `targets` asks `tfreach discover` for the workspaces, `exporter` exports each, and `output`
publishes them together. Every Terraform command passes through `guard`, which keeps it from writing. With --hcp, `hcp`
fetches the states in place of all that, and no Terraform runs.
"""
