#pragma once

#include <string>
#include <string_view>

#include "cli/terminal.hpp"

namespace tfreach::cli {

// `error: text` for standard error, without a line break at its end.
inline std::string message_line(Style style, std::string_view label, std::string_view text) {
  return paint(style, label, Channel::err) + ' ' + printable_lines(text);
}

}  // namespace tfreach::cli
