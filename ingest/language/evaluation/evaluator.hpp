#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ingest/language/evaluation_context.hpp"
#include "ingest/language/operators.hpp"
#include "ingest/language/scope.hpp"

namespace tfreach::ingest {

// Evaluates expressions in one module instance, under a stack of bindings.
//
// A costly subexpression that reads no binding has the same value in every round of a loop and in every instance. In
// `aws_subnet.all[*].id[count.index]` that is the splat. The evaluator notes the lowest binding that each such
// subexpression reads, and keeps the value in Scope::invariants if it read none from outside itself.
//
// Where the context has symbols, each opaque result is named after its operation and the values of its operands: see
// naming.hpp. Those values wait in `results_` until the expression around them is done.
class Evaluator {
 public:
  Evaluator(EvaluationContext& context, Scope& scope, std::vector<Binding> bindings = {})
      : context_(context), scope_(scope), bindings_(std::move(bindings)) {}

  // Never an error: what cannot be evaluated is opaque, and may depend on all that it mentions.
  Value value_of(const hcl::Expr& expr);
  Value evaluate(const hcl::Expr& expr);  // which may be an error
  // The subexpression at which the last error arose. It is only known where the context has symbols.
  const hcl::Expr* fault() const { return faults_.empty() ? nullptr : faults_.back(); }

  void bind(std::string_view name, Value value) { bindings_.push_back({name, std::move(value)}); }
  void unbind() { bindings_.pop_back(); }

  // Stands for any one element of an opaque collection, in a loop that is about to bind it. The role is `key` or
  // `value`.
  Value placeholder(std::string_view role, const Value& collection, Type type = Type::unsure()) const;

 private:
  static constexpr std::string_view kSplatItem = "*";  // the name under which a splat binds its element

  // `evaluate` goes through these layers, and skips those that it does not need.
  Value evaluate_once(const hcl::Expr& expr);  // looks in Scope::invariants
  Value compute_named(const hcl::Expr& expr);  // adds symbols
  Value compute(const hcl::Expr& expr);        // goes by the kind of expression

  std::vector<Value> evaluate_operands(const hcl::Expr& expr);
  const Value* bound(std::string_view name);
  bool is_root(const hcl::Expr& expr, std::string_view name);
  Value traverse(const hcl::Expr& expr);
  std::optional<Value> extended_part(const Value& whole, const Value& key) const;
  Value named(const std::string& root, const std::string& name);
  std::optional<Value> module_output(const hcl::Expr& expr);
  Value splat(const hcl::Expr& expr);
  Value object(const hcl::Expr& expr);
  Value conditional(const hcl::Expr& expr);
  Value for_expression(const hcl::Expr& expr);
  Value function(const hcl::Expr& expr);
  Value attempt(const hcl::Expr& expr);
  Trace join_operands(const hcl::Expr& expr, Trace (Evaluator::*trace_of)(const hcl::Expr&));
  Trace mentions(const hcl::Expr& expr);
  Trace references(const hcl::Expr& expr);

  EvaluationContext& context_;
  Scope& scope_;
  std::vector<Binding> bindings_;
  std::size_t lowest_read_ = 0;  // the lowest position in `bindings_` that the current subexpression has read
  int attempts_ = 0;             // how many calls of `try` and `can` are around the current subexpression

  // With symbols: the results so far of the subexpressions of each expression under way, and where each one failed.
  std::vector<Value> results_;
  std::vector<const hcl::Expr*> faults_;
};

}  // namespace tfreach::ingest
