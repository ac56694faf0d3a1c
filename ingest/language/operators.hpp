#pragma once

#include <span>
#include <string_view>

#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// Whether `false && unknown` is known. It is from Terraform 1.12 and OpenTofu 1.10, and an export does not name its
// maker.
enum class ShortCircuit { no, yes, unsure };

Value apply_unary(std::string_view op, const Value& operand);
Value apply_binary(std::string_view op, const Value& left, const Value& right, ShortCircuit short_circuit);

// `collection[key]` and `object.key`.
Value index_into(const Value& collection, const Value& key);
Value attribute_of(const Value& object, std::string_view name);

// The parts of a template, joined.
Value interpolate(std::span<const Value> parts);

// The result of an operation that we cannot work out: it may depend on any part of these.
Value unsure_of(std::span<const Value> operands);

}  // namespace tfreach::ingest
