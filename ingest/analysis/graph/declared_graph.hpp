#pragma once

#include <vector>

#include "ingest/read/dot/steps.hpp"
#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// What the configuration accounts for.
struct Declared {
  std::vector<bool> nodes;   // by node: in the configuration, as far as is known, and not merely left in the state
  bool from_source = false;  // the source of every module was read, so no dependency is missing
};

// Adds the nodes, arguments and labeled edges of draft.configuration. The instances must have been read. The graphs
// only name what the configuration leaves out: the locals of a plan, and the contents of an undescribed module.
Declared declare_graph(Draft& draft, const std::vector<StepGraph>& graphs);

// Adds, as `order` labels, the fewest edges that give the reachability of the graphs and of the state's dependencies.
// They make no cycle but one that a graph shows.
void add_order_edges(Draft& draft, const Declared& declared, const std::vector<StepGraph>& graphs);

// Sets Node::cycle.
void mark_cycles(Draft& draft);

// The snapshot's edges, with a vertex for each node.
Digraph digraph_of(const Snapshot& snapshot);

}  // namespace tfreach::ingest
