#pragma once

#include <vector>

#include "ingest/analysis/flow/blocks.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/analysis/flow/settings.hpp"

namespace tfreach::ingest {

// What evaluation accounted for in full. The rest is left to inference.
struct Evaluated {
  std::vector<bool> instances;
  std::vector<bool> outputs;  // by node
};

// Evaluates every declaration that has source, in each instance of its module, over the values of the plan or state.
Evaluated evaluate_configuration(Draft& draft, const Blocks& blocks, FlowSink& sink, Settings& settings);

}  // namespace tfreach::ingest
