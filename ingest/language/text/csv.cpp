#include "ingest/language/text/csv.hpp"

#include <utility>

namespace tfreach::text {
namespace {

// The last line too ends in `\n`.
std::string with_unix_line_ends(std::string_view text) {
  std::string lines;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\r' || (at + 1 < text.size() && text[at + 1] != '\n')) lines += text[at];
  }
  return lines + '\n';
}

// Leaves `rest` at the character after the field.
std::optional<std::string> take_field(std::string_view& rest) {
  if (!rest.starts_with('"')) {
    std::string field(rest.substr(0, rest.find_first_of(",\n\"")));
    rest.remove_prefix(field.size());
    return field;
  }
  for (std::string field;; field += '"') {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return std::nullopt;
    field += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"')) return field;
  }
}

}  // namespace

std::optional<std::vector<CsvRow>> parse_csv(std::string_view text) {
  const std::string lines = with_unix_line_ends(text);
  std::vector<CsvRow> rows;
  CsvRow row;
  for (std::string_view rest = lines; !rest.empty(); rest.remove_prefix(1)) {
    if (row.empty() && rest.front() == '\n') continue;
    std::optional<std::string> field = take_field(rest);
    if (!field || (rest.front() != ',' && rest.front() != '\n')) return std::nullopt;
    row.push_back(std::move(*field));
    if (rest.front() == '\n') rows.push_back(std::exchange(row, {}));
  }
  return rows;
}

}  // namespace tfreach::text
