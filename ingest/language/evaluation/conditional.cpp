#include "ingest/language/evaluation/conditional.hpp"

#include <array>
#include <optional>
#include <vector>

#include "ingest/language/conversion.hpp"
#include "ingest/language/known_length.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

struct Arm {
  const Value& value;
  Type type = value.type();

  bool is_literal_null() const { return value.is(Value::Kind::null) && type.is(Type::Kind::any); }
};

// The type to which both arms convert, if there is one. It is `any` where an arm is an error with no type, and then
// nothing is converted.
std::optional<Type> result_type(const Arm& a, const Arm& b, EvaluationContext& context) {
  if (a.is_literal_null() || a.type == b.type) return b.type;
  if (b.is_literal_null()) return a.type;
  if (a.type.is(Type::Kind::any) || b.type.is(Type::Kind::any)) return Type::any();
  context.spend(a.type.size() + b.type.size());
  return unify(std::array{a.type, b.type});
}

// What is known of an arm as it is now, in the terms of what can be known of an unknown value.
Refinement facts_of(const Value& value) {
  if (value.is(Value::Kind::number)) return Refinement::between(value.number().to_double(), value.number().to_double());
  if (value.is_collection()) return Refinement::of_length(value.length());
  if (value.is(Value::Kind::opaque)) return value.known();
  return {.not_null = value.is(Value::Kind::string) || value.is(Value::Kind::boolean)};
}

// Bounds are kept only for two numbers, or two collections of one type.
Refinement shared_facts(const Arm& a, const Arm& b, const Refinement& of_a, const Refinement& of_b) {
  Refinement common = of_a.in_common(of_b);
  if (a.type == b.type && (a.type.is(Type::Kind::number) || a.type.is_collection())) return common;
  return {.typed = common.typed, .not_null = common.not_null};
}

// How the result turns unknown with the condition. An arm may turn unknown at the same time, and then less is known.
std::vector<Cause> causes_by_condition(Trace decider, const Arm& taken, const Arm& other, const Type& type,
                                       const Dialect& dialect) {
  if (!decider) return {};
  if (type.is(Type::Kind::any) && !other.is_literal_null()) return {{decider, Refinement::untyped()}};
  const Refinement left = shared_facts(taken, other, facts_of(taken.value), facts_of(other.value));
  const bool same_number = type.is(Type::Kind::number) && left.not_null && left.least == left.most;
  const bool both_null = taken.value.is(Value::Kind::null) && other.value.is(Value::Kind::null);
  std::vector<Cause> causes{{same_number || both_null ? dialect.refinements.unless_present(decider) : decider, left}};
  for (const Cause& cause : other.value.causes()) {
    const Refinement less = left.in_common(shared_facts(taken, other, facts_of(taken.value), cause.left));
    if (less != left || same_number || both_null) causes.push_back({decider.loosened(kMentioned), less});
  }
  return causes;
}

// The result where the condition is opaque: an opaque value, of which is known what holds of both arms.
Value either(const Arm& a, const Arm& b, const Type& type) {
  // An arm that fails cannot be the one that Terraform took, unless something catches the failure.
  const bool a_fails = a.value.is(Value::Kind::error);
  const bool b_fails = b.value.is(Value::Kind::error);
  if (a_fails != b_fails) return unsure_of({a_fails ? &b.value : &a.value, 1}, a_fails ? b.type : a.type);
  const Refinement known = shared_facts(a, b, facts_of(a.value), facts_of(b.value));
  std::vector<Cause> causes;
  for (const Value* arm : {&a.value, &b.value}) {
    for (const Cause& cause : arm->causes())
      causes.push_back({cause.trace.loosened(kMentioned), cause.left.in_common(known)});
    causes.push_back({arm->bare().deep().loosened(kMentioned), known});
  }
  return Value::opaque({}, type.has_any() ? Type::unsure() : type, known).with(causes);
}

}  // namespace

Value choose(const Value& condition, const Value& if_true, const Value& if_false, EvaluationContext& context) {
  const std::optional<bool> truth = truth_of(condition);
  const Arm taken{truth.value_or(true) ? if_true : if_false};
  const Arm other{truth.value_or(true) ? if_false : if_true};
  const Trace decider = condition.deep().loosened(kLossy);
  const std::optional<Type> type = result_type(taken, other, context);
  if (!type) return Value::error((decider | unsure_of(std::array{if_true, if_false}).deep()).loosened(kMentioned));
  if (!truth && !condition.is(Value::Kind::opaque)) return Value::error(decider, *type);
  const std::vector<Cause> causes = causes_by_condition(decider, taken, other, *type, context.dialect);
  if (!truth) return either(taken, other, *type).with(causes);
  const Value result = taken.type == *type ? taken.value : convert(taken.value, *type);
  if (result.identity() != taken.value.identity()) context.spend(taken.value.size());
  if (result.is(Value::Kind::error)) return result.retyped(*type).with(decider);
  // An arm that has lost its type is not converted, and so does not get one back.
  std::vector<Cause> lost;
  for (const Cause& cause : taken.value.added_causes()) {
    if (!cause.left.typed && taken.type != *type) lost.push_back(cause);
  }
  // Nor is it converted if the other arm loses its type, and then `"1"` is `1` again.
  for (const Cause& cause : other.value.added_causes()) {
    if (!cause.left.typed && taken.type.is_primitive() && taken.type != *type)
      lost.push_back({cause.trace.loosened(kMentioned).loosened(kUnknownOnly), cause.left});
  }
  const Value chosen = result.with(lost).with(causes);
  Value settled = with_length_known(chosen, context.dialect);
  if (settled.identity() != chosen.identity()) context.spend(settled.length());
  return settled;
}

}  // namespace tfreach::ingest
