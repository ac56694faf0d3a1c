#pragma once

#include "ingest/read/inputs.hpp"

namespace tfreach::ingest {

// Adds a dependency for each workspace from which `tfreach.hcl` says that this one is given a variable.
void add_stated_inputs(const WorkspaceFiles& files, const ReadOptions& options, Workspace& workspace,
                       InputDigest& digest);

}  // namespace tfreach::ingest
