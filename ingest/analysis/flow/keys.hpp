#pragma once

#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {

// Adds a flow to each instance whose `for_each` key, or whose module's, is made of an attribute that the `for_each`
// reads. When another workspace gives that a new value, the instance is destroyed and created under the new key.
void add_key_flows(const Workspace& workspace, const DeclaredGraph& graph, ValueIndex& index, std::vector<Flow>& flows);

}  // namespace tfreach::ingest
