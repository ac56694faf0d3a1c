#pragma once

#include <vector>

#include "schema/digraph.hpp"

namespace tfreach {

// Edges that might be added to a graph, all from one vertex.
struct Proposal {
  Vertex from = 0;
  std::vector<Vertex> to;
};

// Drops each edge that would lie on a cycle, given the graph and the proposals before it.
void drop_cycle_makers(const Digraph& graph, std::vector<Proposal>& proposals);

// Drops each edge whose ends are joined anyway, by the graph and the edges that stay: a transitive reduction that
// leaves the graph's own edges alone. Of two equal edges the first stays. The proposals must make no new cycle.
// Costs one pass over the edges for each 4,096 vertices that edges in doubt point to.
void drop_implied(const Digraph& graph, std::vector<Proposal>& proposals);

}  // namespace tfreach
