#pragma once

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// Works out all that needs a workspace's values, and leaves the values behind: with `keep_values`, only the secret
// ones.
Snapshot analyse(const Workspace& workspace, const ProviderFacts& all_facts, bool keep_values);

}  // namespace tfreach::ingest
