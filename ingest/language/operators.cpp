#include "ingest/language/operators.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "ingest/language/conversion.hpp"
#include "ingest/language/equality.hpp"
#include "ingest/language/symbol.hpp"

namespace tfreach::ingest {
namespace {

using Kind = Value::Kind;

bool fails_as_operand(const Value& value) { return value.is(Kind::error) || value.is(Kind::null); }

// An operator's result, which is opaque where we could not work it out.
Value result_of(const std::optional<Value>& result, const Type& type, Trace trace) {
  return result.value_or(Value::opaque({}, type, Refinement::never_null())).with(trace, Refinement::never_null());
}

std::optional<Value> as_value(std::optional<bool> truth) {
  return truth ? std::optional(Value::boolean(*truth)) : std::nullopt;
}

// `&&` and `||`. `decider` is the value with which one operand alone decides the result: false for `&&`, true for `||`.
Value logic(bool decider, const Value& given_left, const Value& given_right, Feature short_circuit) {
  const Value left = convert(given_left, Type::boolean());
  const Value right = convert(given_right, Type::boolean());
  const Trace both = (left.deep() | right.deep()).loosened(kLossy);
  // An operand of the wrong type is an error whatever the other is.
  if (left.is(Kind::error) != given_left.is(Kind::error) || right.is(Kind::error) != given_right.is(Kind::error))
    return Value::error(both.loosened(kMentioned), Type::boolean());
  // To the short circuit, a null is false.
  const auto decides = [&](const Value& value) {
    return value.is(Kind::null) ? !decider && !short_circuit.is_absent() : truth_of(value) == decider;
  };
  const bool fails = fails_as_operand(left) || fails_as_operand(right);
  if (!decides(left) && !decides(right)) {
    const bool opaque = left.is(Kind::opaque) || right.is(Kind::opaque);
    if (fails && (!opaque || short_circuit.is_absent())) return Value::error(both, Type::boolean());
    if (!opaque) return result_of(Value::boolean(!decider), Type::boolean(), both);
    return result_of({}, Type::boolean(), short_circuit.is_absent() ? both : both.loosened(kMentioned));
  }
  if (fails && short_circuit.is_absent()) return Value::error(both, Type::boolean());
  Trace trace = (decides(left) ? left : right).deep().loosened(kLossy);
  // With two deciders it takes both to turn unknown.
  if (decides(left) && decides(right)) trace = left.deep() && right.deep() ? both.loosened(kMentioned) : Trace();
  return result_of(Value::boolean(decider), Type::boolean(), trace | short_circuit.unless_present(both));
}

// `==` if `wanted` is true, and else `!=`.
Value equality(bool wanted, const Value& left, const Value& right, const Dialect& dialect) {
  if (left.is(Kind::error) || right.is(Kind::error))
    return Value::error((left.is(Kind::error) ? left : right).deep(), Type::boolean());
  const std::optional<bool> same = equals(left, right);
  return result_of(same ? as_value(*same == wanted) : std::nullopt, Type::boolean(),
                   equality_trace(left, right, dialect).loosened(kLossy));
}

// True if every number within these bounds is greater than `other`, false if every one is less, and else nothing.
std::optional<bool> is_above(const Refinement& bounds, const Value& other) {
  if (!other.is(Kind::number)) return std::nullopt;
  const double number = other.number().to_double();
  return bounds.least > number || bounds.most < number ? std::optional(bounds.least > number) : std::nullopt;
}

// What leaves a comparison unknown by turning `value` unknown. Bounds settle it only where the other number lies
// outside them: a length of at least 1 is known to be `> 0`, but not to be `>= 1`.
Trace comparison_trace(const Value& value, const Value& other, const Dialect& dialect) {
  Trace all;
  for (const Cause& cause : value.added_causes()) {
    const Trace trace = is_above(cause.left, other) ? dialect.refinements.unless_present(cause.trace) : cause.trace;
    all |= trace || !other.deep() ? trace : cause.trace.loosened(kMentioned);
  }
  return all;
}

Value comparison(std::string_view op, const Value& left, const Value& right, const Dialect& dialect) {
  const bool asks_greater = op.starts_with('>');
  std::optional<bool> truth;
  if (left.is(Kind::number) && right.is(Kind::number)) {
    truth = (asks_greater ? left.number() > right.number() : left.number() < right.number()) ||
            (op.ends_with('=') && left.number() == right.number());
  } else if (const auto above = is_above(left.known(), right)) {
    truth = *above == asks_greater;
  } else if (const auto below = is_above(right.known(), left)) {
    truth = *below != asks_greater;
  }
  const Trace trace = comparison_trace(left, right, dialect) | comparison_trace(right, left, dialect);
  return result_of(as_value(truth), Type::boolean(), trace.loosened(kLossy));
}

std::optional<Number> arithmetic(char op, const Number& a, const Number& b) {
  switch (op) {
    case '+': return a.plus(b);
    case '-': return a.minus(b);
    case '*': return a.times(b);
    case '/': return a.divided_by(b);
    default: return a.modulo(b);
  }
}

// The error for an element that is not there. Its trace holds what would make the error go away: a collection that
// turns unknown might have the element, unless its type rules that out.
Value no_such_element(const Value& collection, Trace key) {
  const Type type = collection.is_tuple() || collection.is_object() ? Type::any() : collection.type();
  for (const Cause& cause : collection.causes()) {
    const bool never_has = cause.left.typed && (type.is_primitive() || type.is(Type::Kind::set));
    if (never_has || collection.keeps_shape(cause.left)) continue;
    key |= type.is(Type::Kind::mapping) ? cause.trace.loosened(kMentioned) : cause.trace;
  }
  return Value::error(key);
}

Value part_of_opaque(const Value& opaque, const Value& key, Type type) {
  std::vector<Cause> causes;
  for (const Cause& cause : opaque.added_causes())
    causes.push_back({cause.trace.loosened(kLossy), cause.left.type_only()});
  const Value part = Value::opaque({}, type.has_any() ? Type::unsure() : std::move(type)).with(causes);
  return opaque.symbol() != nullptr ? opaque.symbol()->owner->part_of(opaque, key, part) : part;
}

std::optional<Value> element_at(const Value& collection, const Value& key) {
  const auto name = text_of(key);
  const auto index = integer_of(key);
  if (collection.is(Kind::map)) return name ? collection.find(*name) : std::nullopt;
  if (collection.is(Kind::list)) {
    const bool inside = index && *index >= 0 && std::cmp_less(*index, collection.length());
    return inside ? std::optional(collection.at(*index)) : std::nullopt;
  }
  const Type type = collection.type();
  if (!collection.is(Kind::opaque) || type.is_primitive() || type.is(Type::Kind::set)) return std::nullopt;
  return part_of_opaque(collection, key,
                        type.is_sequence() ? type.at(index.value_or(-1)) : type.attribute(name.value_or("")));
}

}  // namespace

Value unsure_of(std::span<const Value> operands, Type type) {
  std::vector<Trace> traces;
  for (const Value& operand : operands) traces.push_back(operand.deep());
  return Value::opaque({}, std::move(type)).with(Trace::join(traces).loosened(kMentioned), Refinement::untyped());
}

Value apply_unary(std::string_view op, const Value& given) {
  const Type type = op == "!" ? Type::boolean() : Type::number();
  const Value operand = convert(given, type);
  if (fails_as_operand(operand)) return Value::error(operand.deep(), type);
  if (operand.is(Kind::opaque)) return result_of({}, type, operand.deep());
  return result_of(op == "!" ? Value::boolean(!operand.truth()) : Value::number(-operand.number()), type,
                   operand.deep());
}

Value apply_binary(std::string_view op, const Value& given_left, const Value& given_right, const Dialect& dialect) {
  if (op == "&&" || op == "||") return logic(op == "||", given_left, given_right, dialect.short_circuit);
  if (op == "==" || op == "!=") return equality(op == "==", given_left, given_right, dialect);
  const Value left = convert(given_left, Type::number());
  const Value right = convert(given_right, Type::number());
  const bool compares = op.starts_with('<') || op.starts_with('>');
  if (fails_as_operand(left) || fails_as_operand(right))
    return Value::error((fails_as_operand(left) ? left : right).deep().loosened(kLossy),
                        compares ? Type::boolean() : Type::number());
  if (compares) return comparison(op, left, right, dialect);
  const Trace trace = (left.deep() | right.deep()).loosened(kLossy);
  if (left.is(Kind::opaque) || right.is(Kind::opaque)) return result_of({}, Type::number(), trace);
  const auto result = arithmetic(op.front(), left.number(), right.number());
  return result ? result_of(Value::number(*result), Type::number(), trace) : Value::error(trace, Type::number());
}

Value attribute_of(const Value& object, std::string_view name) {
  if (auto found = object.find(name)) return *found;
  if (object.is(Kind::error)) return Value::error(object.deep());
  if (object.is(Kind::opaque)) {
    const Type type = object.type();
    const bool may_have =
        type.is(Type::Kind::object) ? type.position_of(name).has_value() : !type.is_primitive() && !type.is_sequence();
    if (may_have) return part_of_opaque(object, Value::string(std::string(name)), type.attribute(name));
  }
  return no_such_element(object, {});
}

Value index_into(const Value& collection, const Value& key) {
  if (collection.is(Kind::error) || key.is(Kind::error))
    return Value::error((collection.is(Kind::error) ? collection : key).deep());
  if (key.is_collection()) return Value::error();
  // An unknown key leaves the element's type known only where all the elements have one.
  const bool mixed = collection.is_tuple() || collection.is_object();
  std::vector<Cause> by_key;
  for (const Cause& cause : key.added_causes())
    by_key.push_back({cause.trace.loosened(kLossy), {.typed = cause.left.typed && !mixed}});
  if (key.is(Kind::opaque) && (collection.is(Kind::list) || collection.is(Kind::map))) {
    const Type element = mixed ? Type::unsure() : collection.type().element();
    return unsure_of({&collection, 1}, element).with(collection.causes()).with(by_key);
  }
  const auto found = key.is(Kind::null) ? std::nullopt : element_at(collection, key);
  if (found) return found->with(by_key);
  const bool key_matters = collection.is(Kind::list) || collection.is(Kind::map) || collection.is(Kind::opaque);
  return no_such_element(collection, key_matters ? key.deep().loosened(kLossy) : Trace());
}

Value interpolate(std::span<const Value> parts) {
  std::string text;
  std::vector<Cause> causes;
  std::optional<std::size_t> first_gap;  // where the text of an opaque part is missing
  const auto known_so_far = [&] {
    Refinement known = Refinement::starting_with(text);
    known.prefix.resize(std::min(known.prefix.size(), first_gap.value_or(text.size())));
    return known;
  };
  for (const Value& part : parts) {
    const auto piece = text_of(part);
    if (!piece && !part.is(Kind::opaque)) return Value::error(part.shape(), Type::string());
    if (const Trace trace = part.deep()) causes.push_back({trace, known_so_far()});
    if (!piece && !first_gap) first_gap = text.size();
    text += piece.value_or("");
    if (text.size() > kMaxTextSize) throw TooMuchWork();
  }
  return (first_gap ? Value::opaque({}, Type::string(), known_so_far()) : Value::string(std::move(text))).with(causes);
}

Value starts_with(const Value& text, const Value& prefix, const Dialect& dialect) {
  const auto settles = [&](const Refinement& facts) {
    return prefix.is(Kind::string) && facts.prefix.size() >= prefix.text().size();
  };
  Trace trace = prefix.deep();
  for (const Cause& cause : text.added_causes())
    trace |= settles(cause.left) ? dialect.refinements.unless_present(cause.trace) : cause.trace;
  std::optional<bool> truth;
  if (text.is(Kind::string) && prefix.is(Kind::string)) truth = text.text().starts_with(prefix.text());
  if (text.is(Kind::opaque) && settles(text.known())) truth = text.known().prefix.starts_with(prefix.text());
  return result_of(as_value(truth), Type::boolean(), trace.loosened(kLossy));
}

}  // namespace tfreach::ingest
