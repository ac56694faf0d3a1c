#include "ingest/language/conversion.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tfreach::ingest {
namespace {

// What is still known of an unknown or opaque value after it is converted. A set may merge its elements, so of its
// least length only "not empty" stays.
Refinement converted_facts(const Refinement& facts, const Type& from, const Type& to) {
  if (!facts.typed) return {};
  if (from.kind() == to.kind() && !to.is(Type::Kind::set)) return facts;
  Refinement left{.not_null = facts.not_null};
  if (!to.is_collection()) return left;
  const auto length = static_cast<double>(from.parts().size());
  left.least = from.is_structure() ? length : facts.least;
  left.most = from.is_structure() ? length : facts.most;
  if (to.is(Type::Kind::set)) left.least = std::min(left.least, 1.0);
  return left;
}

// The error for a value that does not convert. Its trace holds what might make the error go away: a value of the wrong
// type is still of the wrong type when it is unknown, unless it has lost its type.
Value mismatch_of(const Value& value) {
  Trace trace = value.is_collection() ? value.bare().deep().loosened(kMentioned) : Trace();
  for (const Cause& cause : value.causes()) {
    if (!cause.left.typed) trace |= cause.trace.loosened(kLossy);
  }
  return Value::error(trace);
}

// An opaque value stays the same value, and so keeps its symbol, unless it becomes a set.
Value converted_opaque(const Value& value, const Type& wanted, const Type& result) {
  const Refinement known = converted_facts(value.known(), value.type(), wanted);
  const Trace inside = value.bare().deep();
  if (value.symbol() == nullptr || wanted.is(Type::Kind::set))
    return Value::opaque(inside.loosened(kMentioned), result, known);
  return Value::symbolic(*value.symbol(), result, known, inside);
}

std::optional<Value> converted_primitive(const Value& value, const Type& type) {
  if (type.is(Type::Kind::string)) {
    if (auto text = text_of(value)) return Value::string(std::move(*text));
  } else if (type.is(Type::Kind::number)) {
    if (auto number = number_of(value)) return Value::number(std::move(*number));
  } else if (const auto truth = truth_of(value)) {
    return Value::boolean(*truth);
  }
  return std::nullopt;
}

Value converted_structure(const Value& value, const Type& type) {
  if (type.is(Type::Kind::tuple)) {
    const Type from = value.type();
    if (!(from.is_vague() || from.is_structure()) || value.length() != type.parts().size()) return Value::error();
    std::vector<Value> items = value.items();
    for (std::size_t index = 0; index < items.size(); ++index) items[index] = convert(items[index], type.at(index));
    return Value::tuple(std::move(items));
  }
  Value::Members members;
  for (std::size_t index = 0; index < type.names().size(); ++index) {
    const Type& wanted = type.parts()[index];
    const auto found = value.find(type.names()[index]);
    if (!found && !type.is_optional(index)) return Value::error();
    members.emplace_back(type.names()[index], found ? convert(*found, wanted) : Value::null(wanted.required()));
  }
  return Value::object(std::move(members));
}

// The type that the elements take, as far as the types of the parts tell.
std::optional<Type> element_type(const Value& value, const std::vector<Type>& parts, const Type& type) {
  if (!type.element().has_any() && value.length() > 0) return type.element();
  const Type from = value.type();
  if (from.is_vague() && !parts.empty()) {
    const auto converted = converted_type(Type::tuple(parts), Type::list(type.element()));
    return converted ? converted->element() : converted_type(Type::unsure(), type.element());
  }
  const auto converted = converted_type(from, type);
  return converted ? std::optional(converted->element()) : std::nullopt;
}

Value converted_collection(const Value& value, const Type& type) {
  const std::vector<Type> parts = value.part_types();
  const auto element = element_type(value, parts, type);
  if (!element) return Value::error();
  const Type result = Type::collection(type.kind(), element->required());
  // A recorded null takes the type of the collection that it is in.
  const auto fits = [&](const Type& part) {
    return part == *element || (value.is_attribute() && part.is(Type::Kind::unsure));
  };
  if (std::all_of(parts.begin(), parts.end(), fits) && value.is(Value::Kind::set) == type.is(Type::Kind::set) &&
      (value.is_attribute() || !value.type().is_vague()))
    return value.retyped(result);
  // The first step fills in what is optional, and the second settles each `any`.
  const auto converted = [&](const Value& item) {
    return type.element().has_any() ? convert(convert(item, type.element()), *element) : convert(item, *element);
  };
  if (value.is_sequence()) {
    std::vector<Value> items = value.items();
    for (Value& item : items) item = converted(item);
    return Value::sequence_of(result, std::move(items));
  }
  Value::Members members = value.members();
  for (auto& [key, item] : members) item = converted(item);
  return Value::mapping_of(result, std::move(members));
}

Value converted_compound(const Value& value, const Type& from, const Type& type) {
  if (!value.is_collection() || value.is_sequence() != type.is_sequence()) return mismatch_of(value);
  const Value bare = value.bare();
  const Value result = type.is_structure() ? converted_structure(bare, type) : converted_collection(bare, type);
  if (result.is(Value::Kind::error))
    return Value::error(result.deep() | mismatch_of(value).deep() | value.shape().loosened(kMentioned));
  std::vector<Cause> causes = result.identity() == value.identity() ? converted_causes(value.added_causes(), from, type)
                                                                    : converted_causes(value.causes(), from, type);
  // A set of unknown length makes a list of which nothing is known.
  if (!type.is(Type::Kind::set)) causes.push_back({value.length_cause().trace});
  return result.with(causes);
}

}  // namespace

std::vector<Cause> converted_causes(std::span<const Cause> causes, const Type& from, const Type& to) {
  std::vector<Cause> converted;
  for (const Cause& cause : causes) converted.push_back({cause.trace, converted_facts(cause.left, from, to)});
  return converted;
}

Value convert(const Value& value, const Type& type) {
  if (type.is(Type::Kind::any)) return value;
  if (value.is(Value::Kind::error)) return value.retyped(type.required());
  const Type from = value.type();
  const auto loses_type = [](const Cause& cause) { return !cause.left.typed; };
  if (from == type && (type.is_vague() || std::ranges::none_of(value.added_causes(), loses_type))) return value;
  if (type.is_vague()) {
    if (!converted_type(from, type)) return mismatch_of(value);
    return value.is_attribute() ? value : value.with_unsure_type();
  }
  if (value.is(Value::Kind::null) || value.is(Value::Kind::opaque)) {
    const auto result = converted_type(from, type);
    if (!result) return mismatch_of(value);
    const Value empty = value.is(Value::Kind::null) ? Value::null(*result) : converted_opaque(value, type, *result);
    return empty.with(converted_causes(value.added_causes(), from, type));
  }
  if (!type.is_primitive()) return converted_compound(value, from, type);
  const auto converted = from == type ? value.bare() : converted_primitive(value, type);
  if (converted) return converted->with(converted_causes(value.added_causes(), from, type));
  return value.is(Value::Kind::string) ? Value::error(value.deep().loosened(kLossy)) : mismatch_of(value);
}

}  // namespace tfreach::ingest
