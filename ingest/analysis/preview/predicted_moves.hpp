#pragma once

#include <deque>

#include "ingest/analysis/preview/existing_objects.hpp"
#include "ingest/analysis/preview/plan_inputs.hpp"

namespace tfreach::ingest {

// Gives the plan the verdicts that `tfreach moves` would give the real one. `declared` are the edited tree's instances.
// What the edit has no part in, such as a block that was spent before, is left out.
void audit_predicted_moves(const PlanInputs& inputs, const std::deque<ExistingObject>& existing,
                           const std::deque<PlannedObject>& declared, PredictedPlan& plan);

}  // namespace tfreach::ingest
