#pragma once

#include <unordered_map>
#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/digraph.hpp"

// The two steps that find the edges of the declared graph.
namespace tfreach::ingest {

class Edges {
 public:
  explicit Edges(std::size_t nodes) : digraph(nodes) {}

  // Adds the label to the pair's one edge.
  void add_label(NodeId dependent, NodeId dependency, Label label) {
    const auto [entry, added] = positions_.try_emplace(std::uint64_t{dependent} << 32U | dependency, all.size());
    if (added) {
      all.push_back({dependent, dependency, {}});
      digraph[dependent].push_back(dependency);
    }
    all[entry->second].labels.push_back(std::move(label));
  }

  std::vector<Edge> all;
  Digraph digraph;
  bool from_source = false;  // the source of every module was read, so no dependency is missing
  std::vector<Warning> warnings;

 private:
  std::unordered_map<std::uint64_t, std::size_t> positions_;
};

// The edges that the configuration gives, each labeled with its reasons.
Edges labeled_edges(const Workspace& workspace);

// Adds, as `order` labels, the fewest edges that give the reachability of the DOT graphs and of the state's
// dependencies. They make no cycle but one that a graph shows.
Edges with_order_edges(Edges edges, const Workspace& workspace);

}  // namespace tfreach::ingest
