#pragma once

#include "ingest/read/discovery/matching.hpp"

namespace tfreach::ingest {

// How the root module of a match is run. The checkout may not define that: a CLI workspace that is only in the bucket
// takes the var file of its name, and where only the root is known, no backend settings and no var files apply.
DefinedWorkspace definition_for(const Match& match, const WorkspaceFiles& files);

}  // namespace tfreach::ingest
