#pragma once

#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// Adds, for each data source, the managed instances whose pending change puts its read off until apply.
void add_deferrals(const Workspace& workspace, const DeclaredGraph& graph, FlowSink& sink);

// The managed resources whose pending change does that to one data source, as far as the inputs list them.
std::vector<NodeId> awaited_blocks(const Workspace& workspace, const DeclaredGraph& graph, NodeId data);

}  // namespace tfreach::ingest
