#pragma once

#include <span>

#include "ingest/workspace/workspace.hpp"
#include "schema/masked_instance.hpp"
#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// Works out all that needs a workspace's values, and leaves the values behind, but for those `kept`.
Snapshot analyse(const Workspace& workspace, const ProviderFacts& all_facts, Kept kept,
                 std::span<const MaskedInstance> earlier = {});

}  // namespace tfreach::ingest
