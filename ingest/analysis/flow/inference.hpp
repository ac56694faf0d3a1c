#pragma once

#include "ingest/analysis/flow/evaluation.hpp"
#include "ingest/analysis/flow/value_index.hpp"

namespace tfreach::ingest {

// Adds the flows of all that was not evaluated, from the plan's references and the graph, narrowed by the values.
// Returns whether there was any.
bool infer_flows(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                 const Evaluated& evaluated, ValueIndex& index, FlowSink& sink);

}  // namespace tfreach::ingest
