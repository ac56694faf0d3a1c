#pragma once

#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// The value as a variable of this type constraint holds it: with defaults filled in, and without the attributes that
// the type leaves out. The evaluator is for the defaults of `optional`.
Value convert(const Value& value, const hcl::Expr& type, Evaluator& evaluator, EvaluationContext& context);

}  // namespace tfreach::ingest
