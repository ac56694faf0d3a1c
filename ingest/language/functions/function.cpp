#include "ingest/language/functions/function.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

[[noreturn]] void reject(const Value& value) {
  if (value.is(Value::Kind::opaque)) throw Unevaluable();
  throw InvalidCall();
}

Trace deep_trace(Arguments arguments) {
  std::vector<Trace> traces;
  for (const Value& argument : arguments) traces.push_back(argument.deep());
  return Trace::join(traces);
}

Value select(const Function& function, Arguments arguments) {
  try {
    return function.compute(arguments);
  } catch (const InvalidCall&) {
    return Value::error(deep_trace(arguments).loosened(kMentioned));
  } catch (const Unevaluable&) {
    return unsure_of(arguments).with(arguments.empty() ? Trace() : arguments[0].shape().loosened(kLossy));
  }
}

Value compute_whole(const Function& function, Arguments arguments) {
  const bool concrete = std::all_of(arguments.begin(), arguments.end(), [](const Value& v) { return v.is_concrete(); });
  try {
    return function.compute != nullptr && concrete ? function.compute(arguments) : Value::opaque();
  } catch (const InvalidCall&) {
    return Value::error();
  } catch (const Unevaluable&) {
    return Value::opaque();
  }
}

}  // namespace

const Function* find_function(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Function*> by_name;
    for (const auto table :
         {collection_functions(), set_functions(), string_functions(), number_functions(), encoding_functions()}) {
      for (const Function& function : table) by_name.emplace(function.name, &function);
    }
    return by_name;
  }();
  constexpr std::string_view kNamespace = "core::";
  const auto found = kByName.find(name.starts_with(kNamespace) ? name.substr(kNamespace.size()) : name);
  return found == kByName.end() ? nullptr : found->second;
}

Value call(const Function* function, Arguments arguments) {
  for (const Value& argument : arguments) {
    if (argument.is(Value::Kind::error)) return argument;
  }
  if (function == nullptr || arguments.size() < function->required) return unsure_of(arguments);
  if (function->passing == Passing::selects) return select(*function, arguments);
  const Trace trace = deep_trace(arguments);
  return compute_whole(*function, arguments)
      .with(function->passing == Passing::embeds ? trace : trace.loosened(kLossy), Refinement::not_null);
}

std::string as_text(const Value& value) {
  if (auto text = text_of(value)) return std::move(*text);
  reject(value);
}

double as_number(const Value& value) {
  if (const auto number = number_of(value)) return *number;
  reject(value);
}

std::int64_t as_integer(const Value& value) {
  constexpr double kExactlyHeld = 9e15;
  const double number = as_number(value);
  if (number != std::floor(number)) throw InvalidCall();
  if (std::abs(number) > kExactlyHeld) throw Unevaluable();
  return static_cast<std::int64_t>(number);
}

bool as_truth(const Value& value) {
  if (const auto truth = truth_of(value)) return *truth;
  reject(value);
}

const Value& as_sequence(const Value& value) {
  if (!value.is_sequence()) reject(value);
  return value;
}

const Value& as_map(const Value& value) {
  if (!value.is(Value::Kind::map)) reject(value);
  return value;
}

}  // namespace tfreach::ingest
