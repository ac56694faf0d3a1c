#pragma once

#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// Terraform evaluates an `import` block in every plan, even long after its object was imported, and fails if it reads
// a value that is unknown. This adds a flow into the `target` for each such value. `evaluator` is that of one instance
// of the module in which the block stands.
void add_import_flows(const ImportBlock& import, NodeId target, Evaluator& evaluator, FlowSink& sink);

}  // namespace tfreach::ingest
