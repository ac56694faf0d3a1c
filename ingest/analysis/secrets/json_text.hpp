#pragma once

#include <string_view>

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// The object or array that a string holds as JSON; null if it holds anything else.
Json parse_json_text(std::string_view text, JsonArena& arena);

}  // namespace tfreach::ingest
