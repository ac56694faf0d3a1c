#pragma once

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The keys of a sensitive map are part of the secret. Cuts the path short where it would name one inside these paths,
// and returns whether it did.
bool cut_inside(std::string& path, const std::vector<std::string>& marked);

// The same for each stored path.
void cut_sensitive_keys(Snapshot& snapshot, const Workspace& workspace);

}  // namespace tfreach::ingest
