#pragma once

#include <optional>

#include "ingest/language/dialect.hpp"
#include "ingest/language/value.hpp"

// Terraform's `==`, which converts nothing: `1` is not `"1"`, and an empty list is not the empty tuple `[]`.
namespace tfreach::ingest {

// Nothing where the answer turns on an opaque part or a vague type.
std::optional<bool> equals(const Value& a, const Value& b);

// What leaves `a == b` unknown, given what Terraform keeps knowing about an unknown value.
Trace equality_trace(const Value& a, const Value& b, const Dialect& dialect);

}  // namespace tfreach::ingest
