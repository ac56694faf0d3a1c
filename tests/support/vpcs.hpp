#pragma once

#include <map>
#include <string>

#include "schema/snapshot.hpp"

namespace tfreach::test {

// A workspace with an `aws_vpc` of each name. Its value is both the cloud id and the expression of its one argument.
inline Snapshot vpcs(const std::string& workspace, const std::map<std::string, std::string>& values) {
  Snapshot snapshot;
  snapshot.workspace = workspace;
  snapshot.inputs = {Origin::state, Origin::source};
  for (const auto& [name, value] : values) {
    const Address address{.type = "aws_vpc", .name = name};
    const NodeId node(snapshot.nodes.size());
    snapshot.nodes.push_back({.address = address});
    snapshot.arguments.push_back({.node = node, .name = "cidr_block", .expression = value, .place = {"main.tf", 1}});
    snapshot.instances.push_back({{.address = address, .node = node, .in_state = true}, value});
  }
  return snapshot;
}

}  // namespace tfreach::test
