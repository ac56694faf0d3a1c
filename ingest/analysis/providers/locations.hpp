#pragma once

#include <map>
#include <string>

#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Where an object is. Each part is empty where nothing tells.
struct Location {
  std::string account;  // or an Azure subscription, or a Google project
  std::string region;   // also empty for what is global, such as an IAM role
};

// Of each managed object of AWS, Azure and Google. The first of these that tells counts:
//
//   1. The object's own attributes, ARN or id.
//   2. The other objects of its provider configuration, if they agree. A bucket's ARN has no account, but a key's has.
//   3. The arguments of that configuration: as `evaluated`, or as constants and variables of a plan.
ById<InstanceId, Location> find_locations(const Workspace& workspace, const std::map<NodeId, GivenValues>& evaluated);

}  // namespace tfreach::ingest
