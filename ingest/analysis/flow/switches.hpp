#pragma once

#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// How each object has set the switches that its provider's facts name. One that is sensitive, or not known until apply,
// is left out, and its side effects are then only possible.
std::vector<Switch> read_switches(const Workspace& workspace, const ProviderFacts& facts);

}  // namespace tfreach::ingest
