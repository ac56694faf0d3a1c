#include "ingest/language/evaluation/shared_filter.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <utility>

#include "ingest/language/evaluation/templates.hpp"
#include "ingest/language/functions/function.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kLargestUnshared = 32;

// Whether the expression has a name for which the test holds.
template <typename Test>
bool has_name(const hcl::Expr& expr, const Test& test) {
  return (expr.kind == hcl::ExprKind::variable && test(expr.text)) ||
         std::ranges::any_of(expr.operands, [&](const hcl::Expr& operand) { return has_name(operand, test); });
}

// Whether its value follows from the values of its operands alone.
bool is_plain_operation(const hcl::Expr& expr) {
  if (expr.kind == hcl::ExprKind::unary || expr.kind == hcl::ExprKind::binary) return true;
  // The evaluator looks into the arguments of these.
  const bool is_special =
      expr.text == "try" || expr.text == "can" || expr.text == "convert" || expr.text == "jsondecode";
  return expr.kind == hcl::ExprKind::call && !expr.ellipsis && !is_special;
}

Value operate(const hcl::Expr& expr, std::span<const Value> operands, EvaluationContext& context) {
  context.spend(1);
  if (expr.kind == hcl::ExprKind::unary) return apply_unary(expr.text, operands[0]);
  if (expr.kind == hcl::ExprKind::call) return call(find_any_function(expr.text), operands, context);
  if (operands[0].length() > 0) context.spend(std::min(operands[0].size(), operands[1].size()));
  return apply_binary(expr.text, operands[0], operands[1], context.dialect);
}

Trace joined(const std::vector<TraceStrand>& strands) {
  std::vector<Trace> traces;
  traces.reserve(strands.size());
  for (const TraceStrand& strand : strands) traces.push_back(strand.trace.loosened(strand.looseness));
  return Trace::join(traces);
}

}  // namespace

void bind_element(Evaluator& evaluator, const hcl::Expr& loop, const Value& collection, std::size_t index) {
  Value key = Value::opaque();
  if (!loop.key_variable.empty()) {
    const bool may_be_set = collection.is_attribute() && collection.type().is(Type::Kind::sequence);
    key = may_be_set ? collection.key_value(index).with_unsure_type() : collection.key_value(index);
  }
  evaluator.bind(loop.key_variable, std::move(key));
  evaluator.bind(loop.text, collection.at(index));
}

std::shared_ptr<SharedFilter> SharedFilter::of(const hcl::Expr& loop, const Value& collection,
                                               EvaluationContext& context) {
  // A template may call itself, and would then use one filter twice at once.
  if (collection.length() <= kLargestUnshared || context.template_nesting > 0 || !context.unresolved) return nullptr;
  std::shared_ptr<SharedFilter>& known = context.filters[&loop];
  if (!known || known->collection_.identity() != collection.identity() ||
      known->collection_.type() != collection.type()) {
    known = std::make_shared<SharedFilter>();
    known->loop_ = &loop;
    known->collection_ = collection;
    if (!known->take_apart(loop.operands.back())) known->steps_.clear();
  }
  return known->steps_.empty() ? nullptr : known;
}

bool SharedFilter::take_apart(const hcl::Expr& expr) {
  const auto is_own = [&](const std::string& name) { return name == loop_->text || name == loop_->key_variable; };
  if (!has_name(expr, is_own)) {
    steps_.push_back({Step::Kind::of_instance, &expr});
  } else if (!has_name(expr, std::not_fn(is_own))) {
    steps_.push_back({Step::Kind::of_element, &expr});
  } else if (expr.kind == hcl::ExprKind::parentheses) {
    return take_apart(expr.operands[0]);
  } else {
    const auto splits = [&](const hcl::Expr& operand) { return take_apart(operand); };
    if (!is_plain_operation(expr) || !std::ranges::all_of(expr.operands, splits)) return false;
    steps_.push_back({Step::Kind::operation, &expr});
  }
  return true;
}

void SharedFilter::evaluate_elements(Step& step, Evaluator& evaluator) const {
  for (std::size_t index = step.values.size(); index < collection_.length(); ++index) {
    bind_element(evaluator, *loop_, collection_, index);
    step.values.push_back(evaluator.evaluate(*step.expr));
    evaluator.unbind();
    evaluator.unbind();
  }
}

Value SharedFilter::verdict_on(std::size_t element, EvaluationContext& context, std::vector<Value>& stack) const {
  for (const Step& step : steps_) {
    if (step.kind != Step::Kind::operation) {
      stack.push_back(step.values[step.kind == Step::Kind::of_element ? element : 0]);
      continue;
    }
    const std::size_t first = stack.size() - step.expr->operands.size();
    stack[first] = operate(*step.expr, std::span(stack).subspan(first), context);
    stack.resize(first + 1);
  }
  Value verdict = std::move(stack.back());
  stack.clear();
  return verdict;
}

SharedFilter::Verdicts SharedFilter::judge(Evaluator& evaluator, EvaluationContext& context) {
  for (Step& step : steps_) {
    if (step.kind == Step::Kind::of_element) evaluate_elements(step, evaluator);
    if (step.kind == Step::Kind::of_instance) step.values = {evaluator.evaluate(*step.expr)};
  }
  context.spend(collection_.length());
  TraceArena& arena = *context.unresolved.node()->arena;
  std::vector<Value> values;
  values.reserve(collection_.length());
  std::vector<TraceStrand> strands;
  std::vector<Value> stack;
  for (std::size_t index = 0; index < collection_.length(); ++index) {
    const std::size_t mark = arena.size();
    Value& verdict = values.emplace_back(verdict_on(index, context, stack));
    if (!verdict.is_collection() && arena.take_back(verdict.deep(), mark, strands)) verdict = verdict.bare();
  }
  return {std::move(values), shared_trace(std::move(strands))};
}

// Joins the strands of one instance. Those that every instance so far has had go into one node that they all share.
Trace SharedFilter::shared_trace(std::vector<TraceStrand> strands) {
  std::sort(strands.begin(), strands.end());
  strands.erase(std::unique(strands.begin(), strands.end()), strands.end());
  const std::size_t earlier = common_.size();
  if (std::exchange(is_first_, false)) {
    common_ = strands;
  } else {
    std::vector<TraceStrand> still;
    std::set_intersection(common_.begin(), common_.end(), strands.begin(), strands.end(), std::back_inserter(still));
    common_ = std::move(still);
  }
  if (common_.size() != earlier) common_trace_ = joined(common_);
  std::vector<TraceStrand> own;
  std::set_difference(strands.begin(), strands.end(), common_.begin(), common_.end(), std::back_inserter(own));
  return common_trace_ | joined(own);
}

}  // namespace tfreach::ingest
