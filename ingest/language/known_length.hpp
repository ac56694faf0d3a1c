#pragma once

#include "ingest/language/dialect.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// To Terraform, an unknown list that is not null and has a known length is a known list of unknown elements, which a
// `for` can go through. The same holds for a set of at most one element, and for an empty map. This function moves the
// causes that leave the length known from such a collection to its elements.
Value with_length_known(const Value& value, const Dialect& dialect);

}  // namespace tfreach::ingest
