#pragma once

#include <string>
#include <string_view>

namespace tfreach::cli {

inline std::string quote_for_shell(std::string_view word) {
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + '\'';
}

}  // namespace tfreach::cli
