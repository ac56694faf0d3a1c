#pragma once

#include <string>

#include "ingest/language/value.hpp"

// Terraform's YAML library is a translation of libyaml, so the two parse and lay out text alike. Both functions may
// throw InvalidCall, Unevaluable or TooMuchWork.
namespace tfreach::ingest {

std::string encode_yaml(const Value& value);
Value decode_yaml(const std::string& source);

}  // namespace tfreach::ingest
