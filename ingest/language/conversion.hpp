#pragma once

#include <span>
#include <vector>

#include "ingest/language/unification.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// The value as `type` holds it, or an error. Each `any` in the type takes the type of what is there: under `list(any)`,
// `[1, "a"]` becomes the list of strings `["1", "a"]`.
Value convert(const Value& value, const Type& type);

// A value's causes after such a conversion. An unknown tuple that becomes a list, say, is known to keep its length.
std::vector<Cause> converted_causes(std::span<const Cause> causes, const Type& from, const Type& to);

}  // namespace tfreach::ingest
