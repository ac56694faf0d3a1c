#pragma once

#include "ingest/analysis/flow/evaluation.hpp"
#include "ingest/analysis/flow/passed_values.hpp"

namespace tfreach::ingest {

// Adds the flows from passed values that evaluation does not: to instance keys, and to each argument and output
// without source that holds such a value or refers to one.
void complete_passed_flows(const Workspace& workspace, const PassedParts& passed, const Evaluated& evaluated,
                           FlowSink& sink);

}  // namespace tfreach::ingest
