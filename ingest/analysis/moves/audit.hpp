#pragma once

#include <functional>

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

// The same for a plan that is only predicted, and has other means to tell which values are no secrets.
using MayShow = std::function<bool(InstanceId instance, const std::string& path, std::string_view value)>;
MoveAudit audit_moves(const Workspace& workspace, const std::vector<Flow>& flows,
                      const ById<InstanceId, std::string>& cloud_ids, const MayShow& may_show);

// The `import` and `removed` blocks, and the imports and forgettings that only the plan shows.
std::vector<ImportOrRemoval> list_imports_and_removals(const Workspace& workspace);

}  // namespace tfreach::ingest
