#pragma once

#include <vector>

#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// What the snapshot's plan shows of its providers: the arguments whose change is an update, and those that force a
// replacement.
std::vector<Observation> observe_plan(const Snapshot& snapshot, const ProviderFacts& facts);

}  // namespace tfreach::ingest
