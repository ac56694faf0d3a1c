// Functions that ask a question of a collection, which its known parts may answer while others are unknown.
#include <algorithm>
#include <utility>
#include <vector>

#include "ingest/language/equality.hpp"
#include "ingest/language/functions/function.hpp"
#include "ingest/language/operators.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::ingest {
namespace {

Refinement bounds_of_length(const Refinement& facts) {
  return facts.typed ? Refinement::between(std::max(facts.least, 0.0), facts.most) : Refinement::never_null();
}

Value length_now(const Value& value) {
  if (value.is_collection()) return Value::number(value.length());
  if (value.is(Value::Kind::string)) return Value::number(text::graphemes(value.text()).size());
  const Type type = value.type();
  if (type.is(Type::Kind::number) || type.is(Type::Kind::boolean)) throw InvalidCall();
  if (type.is_structure()) return Value::number(type.parts().size());
  const Refinement bounds = bounds_of_length(value.known());
  if (bounds.least == bounds.most) return Value::number(static_cast<std::int64_t>(bounds.least));
  return Value::opaque({}, Type::number(), bounds);
}

Value length(Arguments args) {
  const Value& value = args[0];
  args.context().spend(value.is(Value::Kind::string) ? value.size() : 0);
  std::vector<Cause> causes = value.causes();
  for (Cause& cause : causes) {
    const Refinement bounds = bounds_of_length(cause.left);
    const Trace trace = value.keeps_shape(cause.left) ? Trace()
                        : bounds.least == bounds.most ? args.dialect().refinements.unless_present(cause.trace)
                                                      : cause.trace;
    cause = {trace.loosened(kLossy), bounds};
  }
  const Cause of_set = value.length_cause();
  return length_now(value).with(causes).with(of_set.trace.loosened(kLossy), of_set.left);
}

// Traces the result of a search. It turns unknown with `by_elements`, and whenever an argument turns wholly unknown.
Value answer(const Value& result, Arguments args, Trace by_elements) {
  std::vector<Cause> causes{{by_elements.loosened(kLossy), Refinement::never_null()}};
  for (const Value& argument : args) {
    for (const Cause& cause : argument.causes())
      causes.push_back({cause.trace.loosened(kLossy), cause.left.typed ? Refinement::never_null() : cause.left});
  }
  return result.with(causes);
}

// The position of the first element that equals `wanted`, or else the length.
std::size_t position_in(const Value& list, const Value& wanted) {
  for (std::size_t index = 0; index < list.length(); ++index) {
    const std::optional<bool> same = equals(list.at(index), wanted);
    if (!same) throw Unevaluable();
    if (*same) return index;
  }
  return list.length();
}

// What leaves unknown whether one of the first `count` elements equals `wanted`.
Trace compared_up_to(std::size_t count, const Value& list, const Value& wanted, const Dialect& dialect) {
  constexpr std::size_t kMostCompared = 64;  // a search within a `for` would make traces for each pair
  if (!list.deep() && !wanted.deep()) return {};
  if (count > kMostCompared) return (list.deep() | wanted.deep()).loosened(count < list.length() ? kMentioned : kExact);
  std::vector<Trace> traces;
  traces.reserve(count);
  for (std::size_t index = 0; index < count; ++index) traces.push_back(equality_trace(list.at(index), wanted, dialect));
  return Trace::join(traces);
}

Value contains(Arguments args) {
  if (args[1].is(Value::Kind::null) && args.dialect().contains_null.is_absent()) return Value::error(args[1].deep());
  const Value list = as_sequence(args[0]).bare();
  const Value wanted = args[1].bare();
  Trace trace;
  std::size_t found = 0;
  bool unsure = false;
  for (std::size_t index = 0; index < list.length(); ++index) {
    const Value item = list.at(index);
    const std::optional<bool> same = equals(item, wanted);
    unsure = unsure || !same;
    if (same != true) continue;
    const Trace own = equality_trace(item, wanted, args.dialect());
    if (!own) return answer(Value::boolean(true), args, {});
    trace |= own;
    ++found;
  }
  // With several that match, it takes all of them to turn unknown.
  if (found > 0) return answer(Value::boolean(true), args, found > 1 ? trace.loosened(kMentioned) : trace);
  if (unsure) return answer(Value::opaque({}, Type::boolean(), Refinement::never_null()), args, unsure_of(args).deep());
  return answer(Value::boolean(false), args, compared_up_to(list.length(), list, wanted, args.dialect()));
}

Value index_of(Arguments args) {
  if (as_sequence(args[0]).is(Value::Kind::set)) throw InvalidCall();
  const Value list = args[0].bare();
  const Value wanted = args[1].bare();
  const std::size_t found = position_in(list, wanted);
  Trace trace = compared_up_to(found, list, wanted, args.dialect());
  if (found == list.length()) return answer(Value::error(), args, trace);
  return answer(Value::number(found), args, trace | equality_trace(list.at(found), wanted, args.dialect()));
}

Value anytrue(Arguments args) {
  Value result = Value::boolean(false);
  for (const Value& item : as_sequence(args[0]).bare().items()) {
    result =
        apply_binary("||", result, item.is(Value::Kind::null) ? Value::boolean(false).with(item.deep()) : item, {});
  }
  return answer(result, args, {});
}

// It stops at the first element that is unknown or false.
Value alltrue(Arguments args) {
  std::vector<Trace> seen;
  for (const Value& item : as_sequence(args[0]).bare().items()) {
    seen.push_back(item.deep());
    if (item.is(Value::Kind::null) || !as_truth(item)) return answer(Value::boolean(false), args, Trace::join(seen));
  }
  return answer(Value::boolean(true), args, Trace::join(seen));
}

}  // namespace

std::span<const Function> search_functions() {
  static const auto kFunctions = [] {
    const Parameter traced{.on_unknown = OnUnknown::handled};
    const Parameter truths{Type::list(Type::boolean()), OnUnknown::handled};
    return std::vector<Function>{
        {.name = "alltrue", .parameters = {truths}, .result = Type::boolean(), .compute = alltrue},
        {.name = "anytrue", .parameters = {truths}, .result = Type::boolean(), .compute = anytrue},
        {.name = "contains",
         .parameters = {traced, {.on_unknown = OnUnknown::handled, .allow_null = true}},
         .result = Type::boolean(),
         .compute = contains},
        {.name = "index", .parameters = {traced, traced}, .result = Type::number(), .compute = index_of},
        {.name = "length",
         .parameters = {{.on_unknown = OnUnknown::handled, .allow_untyped = true}},
         .result = Type::number(),
         .compute = length},
    };
  }();
  return kFunctions;
}

}  // namespace tfreach::ingest
