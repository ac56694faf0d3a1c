#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// How far JSON in a string of JSON is followed.
inline constexpr int kMostNestedTexts = 3;

// The object or array that a string holds as JSON; null if it holds anything else.
Json parse_json_text(std::string_view text, JsonArena& arena);

// Appends the text as a JSON string.
void append_json_string(std::string& json, std::string_view text);

// The JSON text with null for each string that `hides`. Empty if that is all of it, or a key that no schema could have.
std::string without_strings(std::string_view json, const std::function<bool(std::string_view)>& hides);

}  // namespace tfreach::ingest
