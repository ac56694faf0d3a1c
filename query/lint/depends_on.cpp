#include "query/lint/depends_on.hpp"

#include <map>
#include <string_view>

namespace tfreach::query {

std::vector<DependsOn> depends_on_of(const LabeledGraph& graph, Vertex vertex) {
  std::vector<DependsOn> items;
  std::map<std::string_view, std::size_t> positions;
  for (const LabeledEdge& edge : graph.edges(vertex)) {
    for (const LintLabel& label : edge.labels) {
      if (label.purpose != Purpose::depends_on) continue;
      const auto [position, is_new] = positions.try_emplace(label.reference, items.size());
      if (is_new) items.push_back({&label});
      items[position->second].edges.push_back(&edge);
    }
  }
  return items;
}

}  // namespace tfreach::query
