#pragma once

#include "ingest/workspace/workspace.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// Works out all that needs a workspace's values, and leaves the values behind.
Snapshot analyse(const Workspace& workspace);

}  // namespace tfreach::ingest
