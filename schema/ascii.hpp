// Tests on ASCII text. Unlike those of <cctype>, they take any char and do not depend on the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tfreach {

inline constexpr std::string_view kSpace = " \t\r\n";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_letter_or_digit(char c) { return is_lower(c) || is_upper(c) || is_digit(c); }
inline bool is_lower_hex(char c) { return is_digit(c) || (c >= 'a' && c <= 'f'); }
inline bool is_hex_digit(char c) { return is_lower_hex(c) || (c >= 'A' && c <= 'F'); }

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

inline std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

}  // namespace tfreach
