#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

Digraph digraph_of(const Snapshot& snapshot) {
  Digraph graph(snapshot.nodes.size());
  for (const Edge& edge : snapshot.edges) graph[edge.dependent].push_back(edge.dependency);
  return graph;
}

void mark_cycles(Draft& draft) {
  const std::vector<int> cycles = number_cycles(digraph_of(draft.snapshot));
  for (NodeId node = 0; node < cycles.size(); ++node) draft.snapshot.nodes[node].cycle = cycles[node];
}

}  // namespace tfreach::ingest
