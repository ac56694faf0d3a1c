#pragma once

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The workspace as its plan, state and graphs alone describe it. Every block and instance keeps its id, so what is
// found in one holds in the other. Its values stay in the original's arena.
Workspace without_source(const Workspace& workspace);

}  // namespace tfreach::ingest
