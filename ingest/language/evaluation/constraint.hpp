#pragma once

#include "ingest/language/evaluation/evaluator.hpp"

// Type constraints, as the `type` of a variable or an output writes them.
namespace tfreach::ingest {

// Unsure where the expression is no type.
Type constraint_type(const hcl::Expr& constraint);

// The value as a variable with this constraint holds it: converted, and with the defaults of `optional` filled in,
// which the evaluator works out. Terraform accepted the value, so one that seems not to fit is kept as it is.
Value constrain(const Value& value, const hcl::Expr& constraint, Evaluator& evaluator, EvaluationContext& context);

// Whether Terraform would accept the value.
bool can_convert(const Value& value, const hcl::Expr& constraint, Evaluator& evaluator, EvaluationContext& context);

// Whether any `optional` in the constraint has a default.
bool has_default(const hcl::Expr& constraint);

}  // namespace tfreach::ingest
