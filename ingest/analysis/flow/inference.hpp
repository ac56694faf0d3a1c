#pragma once

#include "ingest/analysis/flow/evaluation.hpp"

namespace tfreach::ingest {

// Adds the flows of all that was not evaluated, from the plan's references and the graph, narrowed by the values.
void infer_flows(const Draft& draft, const Blocks& blocks, const Evaluated& evaluated, FlowSink& sink,
                 Settings& settings);

}  // namespace tfreach::ingest
