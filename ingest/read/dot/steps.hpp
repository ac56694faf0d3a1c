#pragma once

#include <string_view>
#include <vector>

#include "ingest/read/dot/parser.hpp"
#include "ingest/workspace/step_graph.hpp"

namespace tfreach::ingest {

Step read_step(std::string_view name);

StepGraph read_steps(const DotGraph& graph);

}  // namespace tfreach::ingest
