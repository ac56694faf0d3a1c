#pragma once

#include <string>
#include <vector>

#include "query/graph/labels.hpp"
#include "query/graph/node_graph.hpp"
#include "schema/waves.hpp"

namespace tfreach::query {

// Tells how much sooner a workspace would be built without some of its edges. Make one for all its questions.
class WaveSavings {
 public:
  WaveSavings(Session& session, const std::string& workspace);

  // A `depends_on` that names a module is an edge to each thing inside: pass them together.
  Saving without(const std::vector<Hop>& hops) const;

  const NodeGraph& graph() const { return graph_; }
  const Waves& waves() const { return waves_; }

 private:
  NodeGraph graph_;
  Waves waves_;
};

}  // namespace tfreach::query
