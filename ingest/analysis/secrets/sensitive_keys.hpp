#pragma once

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The keys of a sensitive map are part of the secret. Cuts each stored path short where it would name one.
void cut_sensitive_keys(Snapshot& snapshot, const Workspace& workspace);

}  // namespace tfreach::ingest
