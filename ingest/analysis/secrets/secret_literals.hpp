#pragma once

#include "ingest/analysis/secrets/value_judge.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Adds the literals that the source uses as secrets, following locals, variables and module inputs back to them, and
// marks the blocks on the way. It goes by the syntax alone, so a source that cannot be used still tells its secrets.
void add_secret_literals(const Workspace& workspace, ValueJudge& judge, ById<NodeId, bool>& secret_blocks);

}  // namespace tfreach::ingest
