#pragma once

#include "ingest/analysis/values/attributes.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

struct MoveAudit {
  std::vector<Move> moves;
  std::vector<MoveArgument> arguments;
  std::vector<MoveCollateral> collateral;
  std::vector<MoveFix> fixes;
};

// Follows every `moved` statement and pending move, judges where each object ends up, and works out the cure for those
// that end up in the wrong place.
MoveAudit audit_moves(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                      const std::vector<Flow>& flows);

// The `import` and `removed` blocks, and the imports and forgettings that only the plan shows.
std::vector<ImportOrRemoval> list_imports_and_removals(const Workspace& workspace);

}  // namespace tfreach::ingest
