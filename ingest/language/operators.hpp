#pragma once

#include <span>
#include <string_view>

#include "ingest/language/dialect.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

Value apply_unary(std::string_view op, const Value& operand);
Value apply_binary(std::string_view op, const Value& left, const Value& right, const Dialect& dialect);

// `collection[key]` and `object.key`.
Value index_into(const Value& collection, const Value& key);
Value attribute_of(const Value& object, std::string_view name);

// The parts of a template, joined.
Value interpolate(std::span<const Value> parts);

// `startswith`, which the known start of an unknown text may settle.
Value starts_with(const Value& text, const Value& prefix, const Dialect& dialect);

// The result of an operation that we cannot work out: it may depend on any part of these.
Value unsure_of(std::span<const Value> operands, Type type = Type::unsure());

}  // namespace tfreach::ingest
