#pragma once

#include <string_view>
#include <vector>

#include "ingest/analysis/secrets/credentials.hpp"

namespace tfreach::ingest {

// The values that a text gives to the names of secrets, in the notations of scripts, connection strings, JSON, YAML,
// HTTP headers and XML: `Pwd={x};`, `"token": "x"`, `api_key: x`, `<password>x</password>`. They refer to the text.
std::vector<std::string_view> find_assigned_secrets(std::string_view text, TextKind kind);

}  // namespace tfreach::ingest
