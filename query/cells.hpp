#pragma once

#include <string>

#include "query/table.hpp"

namespace tfreach::query {

// Our structs hold an empty text where answers and SQL have null.
inline Cell text_or_null(const std::string& text) { return text.empty() ? Cell() : Cell(text); }
inline Cell json_or_null(const std::string& json) { return json.empty() ? Cell() : Cell::json(json); }

}  // namespace tfreach::query
