#include "ingest/language/equality.hpp"

#include <algorithm>
#include <vector>

namespace tfreach::ingest {
namespace {

// Whether a value of which these facts hold cannot be `other`.
bool rules_out(const Refinement& facts, const Value& other) {
  const auto outside = [&](double measure) { return measure < facts.least || measure > facts.most; };
  if (other.is(Value::Kind::null)) return facts.not_null;
  if (other.is(Value::Kind::number)) return outside(other.number().to_double());
  if (other.is(Value::Kind::string))
    return !other.text().starts_with(facts.prefix) || static_cast<double>(other.text().size()) < facts.least;
  return other.is_collection() && outside(static_cast<double>(other.length()));
}

bool have_same_keys(const Value& a, const Value& b) {
  if (a.is_sequence() != b.is_sequence() || a.length() != b.length()) return false;
  for (std::size_t index = 0; index < a.length() && !a.is_sequence(); ++index) {
    if (a.key(index) != b.key(index)) return false;
  }
  return true;
}

std::optional<bool> opaque_equals(const Value& opaque, const Value& other) {
  if (opaque.type().is_sure() || other.is(Value::Kind::null) || other.type().is_sure()) {
    if (rules_out(opaque.known(), other)) return false;
  }
  // Nulls are equal whatever their types.
  const bool both_null = opaque.may_be_null() && other.may_be_null();
  if (!both_null && !other.is(Value::Kind::null) && same_type(opaque.type(), other.type()) == false) return false;
  return std::nullopt;
}

std::optional<bool> primitives_equal(const Value& a, const Value& b) {
  if (a.type().is_sure() && b.type().is_sure()) return equal(a, b);
  if (text_of(a) != text_of(b)) return false;
  // One of them may have been converted to a string.
  return std::nullopt;
}

// What leaves the comparison of two collections unknown by turning an element unknown. Terraform stops at the first
// pair that is unknown or differs, so later pairs do not count. It goes through a mapping in no fixed order, so there
// any pair may count.
Trace trace_of_parts(const Value& a, const Value& b, const Dialect& dialect) {
  if (!have_same_keys(a, b) || (!a.deep() && !b.deep())) return {};
  if (a.is(Value::Kind::set) || b.is(Value::Kind::set) || (a.is_attribute() && b.is_attribute()))
    return a.deep() | b.deep();
  std::vector<Trace> traces;
  bool differs = false;
  for (std::size_t index = 0; index < a.length() && !(differs && a.is_sequence()); ++index) {
    const Value left = a.at(index);
    const Value right = b.at(index);
    const Trace trace = equality_trace(left, right, dialect);
    traces.push_back(trace);
    differs = differs || (equals(left, right) == false && (a.is_sequence() || !trace));
  }
  return differs && !a.is_sequence() ? Trace::join(traces).loosened(kMentioned) : Trace::join(traces);
}

// What leaves the comparison unknown by turning all of `value` unknown.
Trace trace_of_whole(const Value& value, const Value& other, const Dialect& dialect) {
  Trace all;
  for (const Cause& cause : value.causes()) {
    const Type type = value.type();
    const bool compares_types = cause.left.typed && !type.has_any() && !other.may_be_null();
    const std::optional<bool> same = compares_types ? same_type(type, other.type()) : true;
    Trace trace = cause.trace;
    if (same == false) {
      trace = {};
    } else if (rules_out(cause.left, other)) {
      trace = dialect.refinements.unless_present(trace);
    } else if (!same && other.is_collection()) {
      trace = trace.loosened(kMentioned);
    }
    // Two unknown values are never told apart.
    all |= trace || !other.shape() ? trace : cause.trace.loosened(kMentioned);
  }
  return all;
}

}  // namespace

std::optional<bool> equals(const Value& a, const Value& b) {
  if (a.is(Value::Kind::opaque)) return opaque_equals(a, b);
  if (b.is(Value::Kind::opaque)) return opaque_equals(b, a);
  if (a.is(Value::Kind::null) || b.is(Value::Kind::null)) return a.kind() == b.kind();
  if (a.is_collection() != b.is_collection()) return false;
  if (!a.is_collection()) return primitives_equal(a, b);
  if (!have_same_keys(a, b)) return false;
  if (a.identity() == b.identity() && a.is_concrete() && a.type() == b.type()) return true;
  std::optional<bool> same = same_type(a.type(), b.type());
  for (std::size_t index = 0; index < a.length() && same != false; ++index) {
    if (const auto part = equals(a.bare().at(index), b.bare().at(index)); part != true) same = part;
  }
  return same;
}

Trace equality_trace(const Value& a, const Value& b, const Dialect& dialect) {
  const Trace whole = trace_of_whole(a, b, dialect) | trace_of_whole(b, a, dialect);
  if (!a.is_collection() || !b.is_collection()) return whole;
  // Elements of a set that have become one may turn out to be two.
  if (a.is(Value::Kind::set) && b.is(Value::Kind::set) && same_type(a.type(), b.type()) != false)
    return whole | a.bare().deep() | b.bare().deep();
  const Trace parts = trace_of_parts(a.bare(), b.bare(), dialect);
  if (!parts) return whole;
  // Collections of different types differ whatever they hold, unless a part loses its type.
  const std::optional<bool> same = same_type(a.type(), b.type());
  if (same == false) return a.type().kind() == b.type().kind() ? whole | parts.loosened(kMentioned) : whole;
  return whole | parts;
}

}  // namespace tfreach::ingest
