#include "ingest/analysis/secrets/secrets.hpp"

#include "ingest/analysis/secrets/secret_literals.hpp"

namespace tfreach::ingest {

Secrets find_secrets(const Workspace& workspace, bool keep_values) {
  Secrets secrets{{}, CopiedOutputs(workspace), keep_values, ById<NodeId, bool>(workspace.blocks.size())};
  for (const MarkedValue& marked : workspace.marked_values) secrets.add(marked.value);
  add_unmarked_secrets(workspace, secrets);
  add_secret_literals(workspace, secrets);
  return secrets;
}

}  // namespace tfreach::ingest
