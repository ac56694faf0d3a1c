#pragma once

#include <span>

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// The legacy SDK takes an optional, computed list or set that is wholly unknown for one that is not set, and plans no
// change. So what would leave all of such an argument unknown has no certain effect. `flows` are those into one
// instance.
void doubt_unknown_lists(const Workspace& workspace, const ProviderFacts& facts, InstanceId consumer,
                         std::span<Flow> flows);

}  // namespace tfreach::ingest
