#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// By block, the blocks that its instances depend on in the state and that its source does not lead to. The source is
// then of another revision than the one that was applied. A state lists indirect dependencies too: those that another
// block on the way has lost are left out.
using LostDependencies = std::map<NodeId, std::vector<NodeId>>;  // each list sorted

LostDependencies find_lost_dependencies(const Workspace& workspace, const DeclaredGraph& graph);

// The fewest `order` edges that add them to the graph, without making a cycle.
std::vector<Edge> edges_of(const LostDependencies& lost, const DeclaredGraph& graph);

}  // namespace tfreach::ingest
