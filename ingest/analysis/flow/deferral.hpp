#pragma once

#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// Adds, for each data source, the managed instances whose pending change puts its read off until apply.
void add_deferrals(const Workspace& workspace, const DeclaredGraph& graph, FlowSink& sink);

}  // namespace tfreach::ingest
