#pragma once

#include <string>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Reads a plan's `configuration` into workspace.configuration. The plan's variables must be in the workspace.
void read_configuration(const Json& configuration, bool references_in_runs, const std::string& file,
                        Workspace& workspace);

}  // namespace tfreach::ingest
