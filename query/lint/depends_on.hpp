#pragma once

#include <vector>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {

// One item of a `depends_on` list. One that names a module is an edge to its call and to each thing inside.
struct DependsOn {
  const LintLabel* label = nullptr;
  std::vector<const LabeledEdge*> edges;
};

std::vector<DependsOn> depends_on_of(const LabeledGraph& graph, Vertex vertex);

}  // namespace tfreach::query
