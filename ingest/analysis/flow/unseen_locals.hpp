#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/flow/reach.hpp"

namespace tfreach::ingest {

// A plan's JSON says that an argument reads `local.vpc_id`, and not what that reads. Where the argument is still
// unknown, there is no value to search for either. But an unknown value comes from something that the plan creates, and
// a local is usually named after what it holds.
class UnseenLocals {
 public:
  UnseenLocals(const Workspace& workspace, Reach& reach) : workspace_(workspace), reach_(reach) {}

  // The resources of the local's module from which `consumer` may get an unknown value through it.
  std::vector<NodeId> guess_sources(NodeId local, NodeId consumer);

 private:
  std::vector<NodeId> suspects_of(NodeId local) const;

  const Workspace& workspace_;
  Reach& reach_;
  std::map<NodeId, std::vector<NodeId>> suspects_;
};

}  // namespace tfreach::ingest
