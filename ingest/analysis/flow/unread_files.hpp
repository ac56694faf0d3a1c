#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// The data files that evaluation could not read. Most such files, like a public key in a home directory, decide nothing
// that we answer. So one is reported only if its reader, or a block that depends on that, has a flow in doubt.
class UnreadFiles {
 public:
  // After a block is evaluated: the paths that it could not read, and the flows that it added.
  void note(NodeId node, const std::set<std::string>& paths, std::span<const Flow> flows);

  std::vector<Warning> warnings(const Workspace& workspace, const DeclaredGraph& graph) const;

 private:
  std::vector<std::pair<NodeId, std::set<std::string>>> readers_;
  std::vector<NodeId> in_doubt_;
};

}  // namespace tfreach::ingest
