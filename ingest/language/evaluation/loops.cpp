// The evaluator's loops: `for` expressions and splats.
#include <map>
#include <utility>

#include "ingest/language/evaluation/evaluator.hpp"
#include "ingest/language/evaluation/shared_filter.hpp"
#include "ingest/language/symbol.hpp"

namespace tfreach::ingest {
namespace {

using hcl::Expr;
using hcl::ExprKind;
using Kind = Value::Kind;

// Gathers the elements of a `for` expression.
class ForResult {
 public:
  explicit ForResult(const Expr& expr) : expr_(expr) {}

  // Notes a key or a filter's value. These decide which elements there are, so the whole result turns unknown with
  // them. One that is not `usable`, as a string or a boolean, makes the result opaque if it is, and else an error.
  void decided_by(const Value& value, bool usable) {
    deciders_.push_back(value.deep().loosened(kLossy));
    if (!usable && !value.is(Kind::opaque)) is_invalid_ = true;
    is_known_ = is_known_ && usable;
  }

  void add(const Value& key, Value value) {
    if (expr_.kind == ExprKind::for_object) {
      const auto text = text_of(key);
      decided_by(key, text.has_value());
      std::vector<Value>& group = groups_[text.value_or("")];
      group.push_back(value);
      if (text && is_known_ && group.size() > 1 && !expr_.ellipsis) is_invalid_ = true;
    }
    items_.push_back(std::move(value));
  }

  // `order` is what may bring the elements in another order.
  Value result(Trace shape, Trace order) && {
    return collected(order).with(shape | Trace::join(deciders_), Refinement::untyped());
  }

 private:
  Value collected(Trace order) {
    if (is_invalid_) return Value::error();
    if (!is_known_) return unsure_of(items_, expr_.kind == ExprKind::for_tuple ? Type::sequence() : Type::mapping());
    const auto in_order = [&](std::vector<Value> items) {
      for (Value& item : items) item = item.with(items.size() > 1 ? order : Trace());
      return Value::tuple(std::move(items));
    };
    if (expr_.kind == ExprKind::for_tuple) return in_order(std::move(items_));
    Value::Members members;
    for (auto& [key, group] : groups_)
      members.emplace_back(key, expr_.ellipsis ? in_order(std::move(group)) : group.back());
    return Value::object(std::move(members));
  }

  const Expr& expr_;
  std::vector<Value> items_;
  std::map<std::string, std::vector<Value>> groups_;
  std::vector<Trace> deciders_;
  bool is_invalid_ = false;
  bool is_known_ = true;
};

// What may change the order and the number of the rounds of a loop over a set. Terraform goes through a set even if
// some elements are unknown, and takes those last. And where equal elements had become one, there are then more.
struct SetTraces {
  explicit SetTraces(const Value& collection) {
    const Cause cause = collection.length_cause();
    order = cause.trace.loosened(kMentioned);
    if (cause.left.most > static_cast<double>(collection.length())) length = order;
  }

  Trace order;
  Trace length;
};

}  // namespace

Value Evaluator::placeholder(std::string_view role, const Value& collection, Type type) const {
  Value any = Value::opaque({}, std::move(type));
  if (context_.symbols == nullptr) return any;
  Symbols& symbols = *context_.symbols;
  Value element = symbols.named(any, fingerprint_of(role), {&collection, 1});
  // In `[for a in var.x : [for b in var.x : ...]]`, `b` must not be the same as `a`. A dynamic block binds an object
  // that has the placeholder under its role.
  for (const Binding& outer : bindings_) {
    const Symbol* taken = outer.value.find(role).value_or(outer.value).symbol();
    if (taken != nullptr && taken->fingerprint == symbols.fingerprint(element))
      element = symbols.named(any, fingerprint_of(role), {&element, 1});
  }
  return element;
}

Value Evaluator::for_expression(const Expr& expr) {
  const bool makes_object = expr.kind == ExprKind::for_object;
  const std::size_t value_at = makes_object ? 2 : 1;
  const bool has_filter = expr.operands.size() > value_at + 1;
  // Instances share a filter only if they have the very same collection, so that is evaluated once. With symbols
  // nothing is shared, since the symbol of the result is made from the value of each subexpression.
  const bool may_share = has_filter && scope_.extension == nullptr && context_.symbols == nullptr;
  const Value collection =
      may_share && !bindings_.empty() ? evaluate_once(expr.operands[0]) : evaluate(expr.operands[0]);
  const bool opaque = collection.is(Kind::opaque);
  if (!collection.is_collection() && (!opaque || collection.type().is_primitive()))
    return Value::error(collection.shape());

  ForResult elements(expr);
  // One round, with the variables bound. `known_filter` is the value of the `if`, where that has been worked out
  // already.
  const auto run_round = [&](const Value* known_filter) {
    std::optional<bool> wanted = true;
    if (has_filter) {
      const Value filter = known_filter != nullptr ? *known_filter : evaluate(expr.operands.back());
      wanted = truth_of(filter);
      elements.decided_by(opaque ? unsure_of({&filter, 1}) : filter, wanted.has_value());
    }
    if (wanted.value_or(true)) {
      const Value key = makes_object ? evaluate(expr.operands[1]) : Value();
      elements.add(opaque || !wanted ? unsure_of({&key, 1}) : key, evaluate(expr.operands[value_at]));
    }
    bindings_.resize(bindings_.size() - 2);
  };
  if (opaque) {
    // One round with an opaque element finds all that the real rounds could read.
    const Value element = placeholder("value", collection, collection.type().element());
    elements.decided_by(element, false);
    bind(expr.key_variable, placeholder("key", collection));
    bind(expr.text, element);
    run_round(nullptr);
  } else {
    const Value bare = collection.bare();
    const auto shared = may_share ? SharedFilter::of(expr, bare, context_) : nullptr;
    const SharedFilter::Verdicts verdicts = shared ? shared->judge(*this, context_) : SharedFilter::Verdicts();
    elements.decided_by(Value::opaque(verdicts.trace), true);
    for (std::size_t index = 0; index < bare.length(); ++index) {
      const Value* verdict = shared ? &verdicts.values[index] : nullptr;
      if (verdict != nullptr && !verdict->deep() && truth_of(*verdict) == false) continue;
      bind_element(*this, expr, bare, index);
      run_round(verdict);
    }
  }

  const SetTraces of_set(collection);
  Trace shape = of_set.length;
  for (const Cause& cause : collection.causes()) shape |= cause.trace;
  return std::move(elements).result(shape.loosened(kLossy), of_set.order);
}

Value Evaluator::splat(const Expr& expr) {
  const Value source = evaluate(expr.operands[0]);
  if (source.is(Kind::error)) return Value::error(source.deep());
  const Type type = source.is_tuple() ? Type::any() : source.is(Kind::map) ? Type::mapping() : source.type();
  if (source.is(Kind::null))
    return (type.is_sequence() ? Value::error() : Value::tuple({})).with(source.shape(), Refinement::untyped());
  const auto each = [&](Value item) {
    bind(kSplatItem, std::move(item));
    item = evaluate(expr.operands[1]);
    unbind();
    return item;
  };
  const bool is_single = source.symbol() != nullptr && type.is_mapping() && !source.may_be_null();
  if (source.is(Kind::opaque) && !is_single) {
    const Value item =
        each(type.is_sequence() ? Value::opaque({}, type.element()).with(source.added_causes()) : source);
    return Value::opaque(item.deep(), Type::sequence(), Refinement::never_null());
  }
  std::vector<Cause> causes = source.causes();
  if (!source.is_sequence()) {
    // It is wrapped in a tuple, which would be empty if it were null.
    for (Cause& cause : causes) {
      const Trace trace = cause.left.not_null ? context_.dialect.refinements.unless_present(cause.trace) : cause.trace;
      cause = {trace, Refinement::untyped()};
    }
    return Value::tuple({each(source)}).with(causes);
  }
  const SetTraces of_set(source);
  std::vector<Value> items = source.bare().items();
  for (Value& item : items) item = each(std::move(item)).with(of_set.order);
  for (Cause& cause : causes) cause.left.not_null = cause.left.typed;
  causes.push_back({of_set.length});
  if (!type.is_collection()) return Value::sequence_of(type, std::move(items)).with(causes);
  const Type element = (items.empty() ? each(Value::opaque({}, type.element())) : items.front()).type();
  return Value::list(element, std::move(items)).with(causes);
}

}  // namespace tfreach::ingest
