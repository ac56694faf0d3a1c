#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {

// Adds a flow to each instance whose `for_each` key, or whose module's, is made of an attribute that the `for_each`
// reads. When another workspace gives that a new value, the instance is destroyed and created under the new key.
void add_key_flows(const Workspace& workspace, ValueIndex& index, std::vector<Flow>& flows);

// Visits each `for_each` key in the address of each instance, with the block or the module call that it is a key of.
void for_each_text_key(const Workspace& workspace,
                       const std::function<void(InstanceId instance, NodeId repeated, const std::string& key)>& visit);

}  // namespace tfreach::ingest
