#pragma once

#include <string>

#include "ingest/language/value.hpp"

// `jsonencode` and `jsondecode`. Both may throw InvalidCall, Unevaluable or TooMuchWork.
namespace tfreach::ingest {

// Byte for byte as Go writes it, since a hash of the text may follow. JsonWriter escapes other characters.
std::string encode_json(const Value& value);
Value decode_json(const std::string& source);

}  // namespace tfreach::ingest
