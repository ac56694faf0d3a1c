#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// The `if` of a `for` over a large collection, which many instances evaluate in turn:
//
//   [for s in aws_subnet.all : s.id if s.tags.Name == each.key]
//
// The filter is taken apart. What reads only the element (`s.tags.Name`) is evaluated once for all instances, and what
// does not read it (`each.key`) once for each. Only the operators between them run for each pair, and their trace nodes
// are taken back at once. Every instance's result depends on all the names, so the instances get one trace for those,
// which becomes one wide value. With 1,000 subnets that stores 3,000 flows in place of a million.
class SharedFilter {
 public:
  // Null where the collection is small, or the filter cannot be taken apart. It is then evaluated as any expression.
  static std::shared_ptr<SharedFilter> of(const hcl::Expr& loop, const Value& collection, EvaluationContext& context);

  // The filter's value for each element, and the trace of them all, which the values themselves may lack.
  struct Verdicts {
    std::vector<Value> values;
    Trace trace;
  };
  Verdicts judge(Evaluator& evaluator, EvaluationContext& context);

 private:
  // The filter in postfix order.
  struct Step {
    enum class Kind { of_element, of_instance, operation };
    Kind kind;
    const hcl::Expr* expr;
    std::vector<Value> values;  // one for each element; or the present instance's; or none
  };

  bool take_apart(const hcl::Expr& expr);
  void evaluate_elements(Step& step, Evaluator& evaluator) const;
  Value verdict_on(std::size_t element, EvaluationContext& context, std::vector<Value>& stack) const;
  Trace shared_trace(std::vector<TraceStrand> strands);

  const hcl::Expr* loop_ = nullptr;
  Value collection_;
  std::vector<Step> steps_;
  bool is_first_ = true;
  std::vector<TraceStrand> common_;  // to all instances so far, sorted
  Trace common_trace_;
};

// Binds the variables of a `for` to one element. The key of a recorded array is its index if it is a list, but its
// element if it is a set.
void bind_element(Evaluator& evaluator, const hcl::Expr& loop, const Value& collection, std::size_t index);

}  // namespace tfreach::ingest
