#pragma once

#include "ingest/analysis/flow/blocks.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"

namespace tfreach::ingest {

// Adds, for each data source, the managed instances whose pending change puts its read off until apply.
void add_deferrals(const Draft& draft, const Blocks& blocks, FlowSink& sink);

}  // namespace tfreach::ingest
