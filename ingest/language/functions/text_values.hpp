#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "ingest/language/functions/function.hpp"

// What the functions on text share: rows for the tables, and results within the limits.
namespace tfreach::ingest {

inline Parameter text_parameter(OnUnknown on_unknown = OnUnknown::derives) { return {Type::string(), on_unknown}; }
inline Parameter number_parameter() { return {Type::number()}; }

// The row of a function from `count` strings to a string.
inline Function text_function(std::string_view name, std::size_t count, OnUnknown on_unknown,
                              Value (*compute)(Arguments)) {
  return {.name = name,
          .parameters = std::vector(count, text_parameter(on_unknown)),
          .result = Type::string(),
          .compute = compute};
}

// Fails the call where a parser gave nothing.
template <typename T>
T required(std::optional<T> parsed) {
  if (!parsed) throw InvalidCall();
  return std::move(*parsed);
}

inline void require_room(std::size_t bytes) {
  if (bytes > kMaxTextSize) throw TooMuchWork();
}

inline void append_within_limit(std::string& text, std::string_view more) {
  require_room(text.size() + more.size());
  text += more;
}

}  // namespace tfreach::ingest
