#include "ingest/language/functions/function.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "ingest/language/conversion.hpp"
#include "ingest/language/operators.hpp"

namespace tfreach::ingest {
namespace {

[[noreturn]] void reject(const Value& value) {
  if (value.is(Value::Kind::opaque)) throw Unevaluable();
  throw InvalidCall();
}

// Whether the implementation only picks from the argument or traces it itself, so that `call` does not go through its
// parts.
bool leaves_parts_to_implementation(const Parameter& parameter) {
  return parameter.on_unknown == OnUnknown::rearranges || parameter.on_unknown == OnUnknown::handled;
}

// One call whose arguments have been converted.
class Invocation {
 public:
  Invocation(const Function& function, Arguments arguments) : function_(function), arguments_(arguments) {}

  static const Parameter& parameter(const Function& function, std::size_t index) {
    return index < function.parameters.size() ? function.parameters[index] : function.variadic.value();
  }

  Value result() && {
    std::vector<Value> seen;
    seen.reserve(arguments_.size());
    for (std::size_t index = 0; index < arguments_.size(); ++index) seen.push_back(pass(index));
    if (function_.impure) causes_.push_back({arguments_.context().impure, known_of_result()});
    try {
      if (!computable_ || function_.compute == nullptr || function_.impure) return opaque_result().with(causes_);
      return function_.compute({seen, arguments_.context()}).with(causes_);
    } catch (const InvalidCall&) {
      return Value::error(handled_trace().loosened(kMentioned)).with(causes_);
    } catch (const Unevaluable&) {
      return opaque_result().with(causes_);
    }
  }

 private:
  // Notes how the argument can leave the result unknown, and gives it as the implementation is to see it.
  Value pass(std::size_t index) {
    const Value& argument = arguments_[index];
    const OnUnknown on_unknown = parameter(function_, index).on_unknown;
    if (on_unknown == OnUnknown::handled) return argument;
    const bool opaque = argument.is(Value::Kind::opaque);
    const Looseness looseness =
        on_unknown == OnUnknown::derives || (on_unknown == OnUnknown::rearranges && opaque) ? kLossy : kExact;
    for (const Cause& cause : argument.causes())
      causes_.push_back({cause.trace.loosened(looseness), left_of_result(index, cause.left)});
    Value bare = argument.bare();
    if (on_unknown != OnUnknown::rearranges && bare.deep())
      causes_.push_back({bare.deep().loosened(looseness), left_of_result(index, Refinement::never_null())});
    if (on_unknown == OnUnknown::rearranges ? opaque : !argument.is_concrete()) {
      const Refinement known = left_of_result(index, opaque ? argument.known() : Refinement::never_null());
      known_ = computable_ ? known : known_.in_common(known);
      computable_ = false;
    }
    return bare;
  }

  Refinement known_of_result() const {
    return function_.result.is(Type::Kind::any) ? Refinement::untyped() : Refinement{.not_null = function_.never_null};
  }

  Refinement left_of_result(std::size_t index, const Refinement& left) const {
    const Parameter& declared = parameter(function_, index);
    if (!left.typed && declared.type.is(Type::Kind::any) && !declared.allow_untyped) return Refinement::untyped();
    return function_.refine != nullptr ? function_.refine(arguments_, index, left) : known_of_result();
  }

  // The traces of the arguments that the implementation would have traced, had it run to its end.
  Trace handled_trace() const {
    std::vector<Trace> traces;
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
      if (leaves_parts_to_implementation(parameter(function_, index))) traces.push_back(arguments_[index].deep());
    }
    return Trace::join(traces);
  }

  Value opaque_result() const {
    const Type& declared = function_.result;
    const Type type = !declared.has_any()        ? declared
                      : declared.is_collection() ? Type::collection(declared.kind(), Type::unsure())
                                                 : Type::unsure();
    const Refinement known = computable_ ? known_of_result() : known_;
    Value result = Value::opaque({}, type, known.typed ? known : Refinement())
                       .with(handled_trace().loosened(kMentioned), Refinement::untyped());
    // Every function that traces its own arguments needs the first to be known.
    if (!arguments_.empty() && parameter(function_, 0).on_unknown == OnUnknown::handled)
      result = result.with(arguments_[0].shape().loosened(kLossy), known_of_result());
    return result;
  }

  const Function& function_;
  Arguments arguments_;
  std::vector<Cause> causes_;
  bool computable_ = true;
  Refinement known_;  // of the result, where it is not computable
};

}  // namespace

const Function* find_function(std::string_view name) {
  static const auto kByName = [] {
    std::unordered_map<std::string_view, const Function*> by_name;
    for (const auto table :
         {collection_functions(), search_functions(), set_functions(), conversion_functions(), string_functions(),
          number_functions(), encoding_functions(), pattern_functions(), format_functions(), cryptography_functions(),
          time_functions(), network_functions(), file_functions()}) {
      for (const Function& function : table) by_name.emplace(function.name, &function);
    }
    return by_name;
  }();
  const auto found = kByName.find(name);
  return found == kByName.end() ? nullptr : found->second;
}

Value call(const Function* function, std::span<const Value> arguments, EvaluationContext& context) {
  for (const Value& argument : arguments) {
    if (argument.is(Value::Kind::error)) return Value::error(argument.deep());
  }
  if (function == nullptr) return unsure_of(arguments);
  const std::size_t required = function->parameters.size();
  if (arguments.size() < required || (arguments.size() > required && !function->variadic)) return Value::error();
  std::vector<Value> converted;
  converted.reserve(arguments.size());
  for (const Value& argument : arguments) {
    const Parameter& parameter = Invocation::parameter(*function, converted.size());
    const Value& value = converted.emplace_back(convert(argument, parameter.type));
    // An implementation that only picks from an argument pays for what it makes.
    const bool visits = !leaves_parts_to_implementation(parameter) || value.identity() != argument.identity();
    context.spend(visits ? argument.size() : 1);
    if (value.is(Value::Kind::error) || (value.is(Value::Kind::null) && !parameter.allow_null))
      return Value::error(value.deep().loosened(kLossy));
  }
  Value result = Invocation(*function, {converted, context}).result();
  converted.clear();  // so that `is_new` does not see our own copies
  context.spend(result.is_new() ? result.length() : 0);
  return result;
}

std::string as_text(const Value& value) {
  if (auto text = text_of(value)) return std::move(*text);
  reject(value);
}

Number as_number(const Value& value) {
  if (auto number = number_of(value)) return std::move(*number);
  reject(value);
}

std::int64_t as_integer(const Value& value) {
  if (const auto integer = integer_of(value)) return *integer;
  reject(value);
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

Value as_type(const Value& value, const Type& type) {
  Value converted = convert(value, type);
  if (converted.is(Value::Kind::error)) throw InvalidCall();
  return converted;
}

}  // namespace tfreach::ingest
