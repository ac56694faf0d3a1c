#pragma once

#include "ingest/language/dialect.hpp"
#include "ingest/language/value.hpp"

namespace tfreach::ingest {

// An unknown list that is not null and has a known length is, to Terraform, a known list of unknown elements: a `for`
// can go through it. This moves such causes from a collection to its elements. So does an empty set or map stay known.
Value with_length_known(const Value& value, const Dialect& dialect);

}  // namespace tfreach::ingest
