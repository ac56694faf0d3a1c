#include "schema/tsv.hpp"

#include <algorithm>

namespace tfreach {

std::string_view take_field(std::string_view& rest, char separator) {
  const std::string_view field = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(field.size() + 1, rest.size()));
  return field;
}

std::vector<TsvLine> read_tsv(std::string_view text) {
  std::vector<TsvLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view rest = take_field(text, '\n');
    if (rest.ends_with('\r')) rest.remove_suffix(1);
    if (rest.empty() || rest.starts_with('#')) continue;
    TsvLine& line = lines.emplace_back(TsvLine{number});
    const bool ends_empty = rest.ends_with('\t');
    while (!rest.empty()) line.fields.push_back(take_field(rest, '\t'));
    if (ends_empty) line.fields.emplace_back();
  }
  return lines;
}

}  // namespace tfreach
