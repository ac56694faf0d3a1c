#include "ingest/read/source/constants.hpp"

#include <algorithm>

#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsForSetting = 1'000;

bool calls_function(const hcl::Expr& expr) {
  return expr.kind == hcl::ExprKind::call || std::any_of(expr.operands.begin(), expr.operands.end(), calls_function);
}

}  // namespace

std::optional<Value> constant_value(const hcl::Expr& expr, std::size_t& steps_left) {
  if (calls_function(expr)) return std::nullopt;
  EvaluationContext context;
  context.steps_left = steps_left;
  Scope empty;
  try {
    const Value value = Evaluator(context, empty).value_of(expr);
    steps_left = context.steps_left;
    return value.is_concrete() ? std::optional(value) : std::nullopt;
  } catch (const TooMuchWork&) {
    steps_left = 0;
    return std::nullopt;
  }
}

std::optional<bool> constant_truth(const hcl::Expr* expr) {
  if (expr == nullptr) return std::nullopt;
  std::size_t steps = kStepsForSetting;
  const std::optional<Value> value = constant_value(*expr, steps);
  return value ? truth_of(*value) : std::nullopt;
}

}  // namespace tfreach::ingest
