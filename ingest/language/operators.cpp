#include "ingest/language/operators.hpp"

#include <cmath>

namespace tfreach::ingest {
namespace {

using Kind = Value::Kind;

// The result when an operand does not convert: an error, unless we only failed to know it.
Value failed(const Value& left, const Value& right, Trace trace) {
  const bool opaque =
      (left.is(Kind::opaque) || right.is(Kind::opaque)) && !left.is(Kind::error) && !right.is(Kind::error);
  return opaque ? Value::opaque().with(trace, Refinement::not_null) : Value::error(trace);
}

Value logic(bool decider, const Value& left, const Value& right, ShortCircuit short_circuit) {
  const bool left_decides = truth_of(left) == decider;
  const bool right_decides = truth_of(right) == decider;
  const Trace both = (left.deep() | right.deep()).loosened(kLossy);
  if (!left_decides && !right_decides) {
    if (truth_of(left) && truth_of(right)) return Value::boolean(!decider).with(both, Refinement::not_null);
    return failed(left, right, short_circuit == ShortCircuit::no ? both : both.loosened(kMentioned));
  }
  if (short_circuit == ShortCircuit::no) {
    if (left.is(Kind::error) || right.is(Kind::error)) return Value::error(both);
    return Value::boolean(decider).with(both, Refinement::not_null);
  }
  Trace trace = (left_decides ? left : right).deep().loosened(kLossy);
  // With two deciders it takes both to turn unknown.
  if (left_decides && right_decides) trace = left.deep() && right.deep() ? both.loosened(kMentioned) : Trace();
  if (short_circuit == ShortCircuit::unsure) trace |= both.loosened(kMentioned);
  return Value::boolean(decider).with(trace, Refinement::not_null);
}

// What leaves `value == other` unknown, given what Terraform keeps knowing about an unknown value.
Trace compared_trace(const Value& value, const Value& other) {
  if (other.deep()) return value.deep();
  if (other.is(Kind::null)) return value.refinement() <= Refinement::none ? value.shape() : value.bare().shape();
  if (value.refinement() == Refinement::not_empty && other.is(Kind::string)) {
    return other.text().empty() ? Trace() : value.deep().loosened(kMentioned);
  }
  // Collections of different lengths or types differ whatever they hold.
  if (value.is_collection() && value.length() != other.length()) return value.shape();
  return value.deep();
}

bool cannot_be(const Value& value, const Value& other) {
  if (other.is(Kind::null)) return !value.may_be_null();
  return value.is_opaque_text() && other.is(Kind::string) && other.text().empty();
}

Value equality(bool wanted, const Value& left, const Value& right) {
  const Trace trace = (compared_trace(left, right) | compared_trace(right, left)).loosened(kLossy);
  if (left.is(Kind::error) || right.is(Kind::error)) return Value::error(trace);
  std::optional<bool> same;
  if (left.is_concrete() && right.is_concrete()) {
    same = equal(left, right);
    // `==` compares types too, and we do not keep a list apart from a tuple, or a map from an object.
    if (*same && left.is_collection()) same.reset();
  } else if (cannot_be(left, right) || cannot_be(right, left)) {
    same = false;
  }
  return (same ? Value::boolean(*same == wanted) : Value::opaque()).with(trace, Refinement::not_null);
}

Value arithmetic(std::string_view op, double a, double b) {
  if (op == "<") return Value::boolean(a < b);
  if (op == "<=") return Value::boolean(a <= b);
  if (op == ">") return Value::boolean(a > b);
  if (op == ">=") return Value::boolean(a >= b);
  const double result = op == "+" ? a + b : op == "-" ? a - b : op == "*" ? a * b : op == "/" ? a / b : std::fmod(a, b);
  return std::isfinite(result) ? Value::number(result) : Value::opaque();
}

}  // namespace

Value unsure_of(std::span<const Value> operands) {
  std::vector<Trace> traces;
  for (const Value& operand : operands) traces.push_back(operand.deep());
  return Value::opaque(Trace::join(traces).loosened(kMentioned));
}

Value apply_unary(std::string_view op, const Value& operand) {
  const auto truth = truth_of(operand);
  const auto number = number_of(operand);
  if (op == "!" && truth) return Value::boolean(!*truth).with(operand.deep(), Refinement::not_null);
  if (op == "-" && number) return Value::number(-*number).with(operand.deep(), Refinement::not_null);
  return failed(operand, operand, operand.deep());
}

Value apply_binary(std::string_view op, const Value& left, const Value& right, ShortCircuit short_circuit) {
  if (op == "&&" || op == "||") return logic(op == "||", left, right, short_circuit);
  if (op == "==" || op == "!=") return equality(op == "==", left, right);
  const Trace trace = (left.deep() | right.deep()).loosened(kLossy);
  const auto a = number_of(left);
  const auto b = number_of(right);
  return a && b ? arithmetic(op, *a, *b).with(trace, Refinement::not_null) : failed(left, right, trace);
}

Value attribute_of(const Value& object, std::string_view name) {
  if (object.is(Kind::opaque)) return Value::opaque(object.deep().loosened(kLossy));
  if (auto found = object.find(name)) return *found;
  // An unknown map may have any key, but an unknown object keeps its type.
  return Value::error(object.is(Kind::map) ? object.shape().loosened(kMentioned) : object.shape());
}

Value index_into(const Value& collection, const Value& key) {
  const Trace key_trace = key.deep().loosened(kLossy);
  if (key.is(Kind::error) || collection.is(Kind::error)) return Value::error(collection.shape() | key_trace);
  if (collection.is(Kind::opaque)) return Value::opaque(collection.deep().loosened(kLossy) | key_trace);
  if (key.is(Kind::opaque)) return unsure_of({&collection, 1}).with(collection.shape() | key_trace);
  if (const auto name = text_of(key); name && collection.is(Kind::map))
    return attribute_of(collection, *name).with(key_trace);
  const double index = number_of(key).value_or(-1);
  if (!collection.is(Kind::list) || index < 0 || index >= static_cast<double>(collection.length())) {
    return Value::error(collection.shape() | key_trace);
  }
  return collection.at(static_cast<std::size_t>(index)).with(key_trace);
}

Value interpolate(std::span<const Value> parts) {
  std::string text;
  std::vector<Trace> traces;
  bool concrete = true;
  bool known_start = false;
  for (const Value& part : parts) {
    const auto piece = text_of(part);
    if (!piece && !part.is(Kind::opaque)) return Value::error(part.shape());
    if (const Trace trace = part.deep()) traces.push_back(trace);
    concrete = concrete && piece;
    text += piece.value_or("");
    if (text.size() > kMaxValueSize * 16) throw TooMuchWork();
    // Terraform drops the last character of a prefix unless it is a delimiter, since an accent could follow it.
    if (traces.empty() && !text.empty())
      known_start = text.size() > 1 || std::isalnum(static_cast<unsigned char>(text[0])) == 0;
  }
  const Value value = concrete ? Value::string(std::move(text)) : Value::opaque();
  return value.with(Trace::join(traces), known_start ? Refinement::not_empty : Refinement::not_null);
}

}  // namespace tfreach::ingest
