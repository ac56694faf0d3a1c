#include "ingest/analysis/graph/declared_graph.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "ingest/analysis/graph/edges.hpp"

namespace tfreach::ingest {

DeclaredGraph::DeclaredGraph(const Workspace& workspace)
    : edges_from_(workspace.blocks.size()), has_dependents_(workspace.blocks.size()), order_(workspace.blocks.size()) {
  Edges edges = with_order_edges(labeled_edges(workspace), workspace);
  digraph_ = std::move(edges.digraph);
  edges_ = std::move(edges.all);
  warnings = std::move(edges.warnings);
  for (const Edge& edge : edges_) {
    edges_from_[edge.dependent].push_back(&edge);
    has_dependents_[edge.dependency] = true;
  }
  components_ = strong_components(digraph_);
  std::iota(order_.begin(), order_.end(), NodeId());
  std::stable_sort(order_.begin(), order_.end(), [&](NodeId a, NodeId b) { return rank(a) < rank(b); });
}

std::vector<NodeId> DeclaredGraph::with_dependencies(std::vector<NodeId> nodes) const {
  std::unordered_set<Vertex> seen(nodes.begin(), nodes.end());
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const Vertex dependency : digraph_[nodes[next]]) {
      if (seen.insert(dependency).second) nodes.emplace_back(dependency);
    }
  }
  return nodes;
}

std::vector<std::optional<NodeId>> blocks_of_state_dependencies(const Workspace& workspace) {
  std::vector<std::optional<NodeId>> blocks;
  blocks.reserve(workspace.state_dependencies.size());
  for (const Address& address : workspace.state_dependencies) blocks.push_back(workspace.find_node(address));
  return blocks;
}

}  // namespace tfreach::ingest
