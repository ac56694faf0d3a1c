#include "query/nearest.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tfreach::query {
namespace {

// The fewest edits that turn `text` into an ending of `name`, or a number above `limit`.
std::size_t distance_to_ending(std::string_view text, std::string_view name, std::size_t limit) {
  name.remove_prefix(name.size() - std::min(name.size(), text.size() + limit));
  std::vector<std::size_t> row(name.size() + 1, 0);
  for (const char wanted : text) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i <= name.size(); ++i) {
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (name[i - 1] != wanted)}));
    }
    if (*std::min_element(row.begin(), row.end()) > limit) return limit + 1;
  }
  return row.back();
}

}  // namespace

std::vector<std::size_t> nearest(std::string_view text, const std::vector<std::string>& names) {
  constexpr std::size_t kMostMatches = 5;
  constexpr std::size_t kMostEdits = 8;
  const std::size_t limit = std::min({(text.size() + 2) / 3, text.size() / 2, kMostEdits});
  std::vector<std::tuple<std::size_t, std::size_t, std::size_t>> matches;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::size_t distance = distance_to_ending(text, names[i], limit);
    if (distance > 1 && names[i].find(text) != std::string::npos) distance = 1;
    if (distance <= limit) matches.emplace_back(distance, names[i].size(), i);
  }
  std::sort(matches.begin(), matches.end());
  matches.resize(std::min(matches.size(), kMostMatches));
  std::vector<std::size_t> positions;
  positions.reserve(matches.size());
  for (const auto& match : matches) positions.push_back(std::get<2>(match));
  return positions;
}

}  // namespace tfreach::query
