#pragma once

#include "ingest/analysis/preview/tree_evaluation.hpp"

namespace tfreach::ingest {

// Adds to the plan what Terraform refuses in the edited source. Where that stops it before it plans anything, those
// failures are all that the plan keeps, as what was evaluated from such a source means nothing.
// `is_whole` says whether the edited tree was evaluated to its end.
void add_static_failures(const PlanInputs& inputs, TreeEvaluation& base, TreeEvaluation& edited, bool is_whole,
                         PredictedPlan& plan);

}  // namespace tfreach::ingest
