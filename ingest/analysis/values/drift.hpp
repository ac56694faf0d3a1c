#pragma once

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// Gives each instance the paths at which the refresh really found another value, with what may be kept of both values.
// Where the plan's drift is only another way to record the same, such as {} for null, the instance has not drifted.
void add_drifted_paths(Snapshot& snapshot, const Workspace& workspace, const ProviderFacts& facts,
                       const Secrets& secrets);

}  // namespace tfreach::ingest
