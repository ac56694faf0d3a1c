#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfreach::text {

using CsvRow = std::vector<std::string>;

// RFC 4180 as Go reads it: blank lines are passed over, and `\r\n` is `\n` even inside quotes. Nothing if a quote is
// out of place.
std::optional<std::vector<CsvRow>> parse_csv(std::string_view text);

}  // namespace tfreach::text
