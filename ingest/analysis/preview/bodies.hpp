#pragma once

#include "ingest/analysis/preview/checked_evaluation.hpp"
#include "ingest/analysis/preview/planned_object.hpp"

namespace tfreach::ingest {

// Evaluates the arguments and nested blocks of one instance. Each argument on an edited line has that edit's influence.
// `facts` tell the blocks of the JSON syntax from its objects.
Body evaluate_body(const Site& site, std::span<const Fact> facts, Evaluator& evaluator, CheckedEvaluation& checked);

}  // namespace tfreach::ingest
