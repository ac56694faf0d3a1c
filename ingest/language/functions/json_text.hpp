#pragma once

#include <string>

#include "ingest/language/value.hpp"

// Both throw what the implementation of a function may.
namespace tfreach::ingest {

// Byte for byte as Go writes it, since a hash of the text may follow. JsonWriter escapes other characters.
std::string encode_json(const Value& value);
Value decode_json(const std::string& source);

}  // namespace tfreach::ingest
