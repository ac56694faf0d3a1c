#include "cli/mcp/worst_first.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace tfreach::cli::mcp {
namespace {

// What can happen to a row's object, the worst first. A word that is not listed stands where `*` does.
// clang-format off
constexpr auto kOutcomes = std::to_array<std::string_view>({
    "delete", "removed", "replace", "replaced", "dangling", "planned", "forget", "update", "updated",
    "*",
    "create", "added", "moved", "read", "first_seen",
    "link_removed", "link_added",
    "condition_removed", "condition_changed", "condition_added",
    "edge_removed", "edge_changed", "edge_added",
    "no-op", ""});
// clang-format on

std::int64_t rank_of_outcome(const query::Cell& cell) {
  const auto* found = std::ranges::find(kOutcomes, cell.text());
  return (found == kOutcomes.end() ? std::ranges::find(kOutcomes, "*") : found) - kOutcomes.begin();
}

std::int64_t true_first(const query::Cell& cell) { return cell.integer() != 0 ? 0 : 1; }
std::int64_t false_first(const query::Cell& cell) { return cell.integer(); }

struct Criterion {
  std::string_view column;
  std::int64_t (*rank)(const query::Cell&);  // lower is worse
};

// An earlier one decides.
constexpr Criterion kCriteria[] = {
    {"stateful", true_first},
    {"pasted", true_first},
    {"effect", rank_of_outcome},
    {"change", rank_of_outcome},
    {"action", rank_of_outcome},
    {"certainty", [](const query::Cell& cell) -> std::int64_t { return cell.text() == "certain" ? 0 : 1; }},
    {"errored", true_first},
    {"complete", false_first},
    {"warnings", [](const query::Cell& cell) -> std::int64_t { return cell.text() == "[]" ? 1 : 0; }},
    {"age_seconds", [](const query::Cell& cell) { return -cell.integer(); }},
};

}  // namespace

std::optional<std::size_t> outcome_column(const std::vector<std::string>& columns) {
  for (const Criterion& criterion : kCriteria) {
    const auto found = std::ranges::find(columns, criterion.column);
    if (criterion.rank == rank_of_outcome && found != columns.end()) return found - columns.begin();
  }
  return std::nullopt;
}

void sort_worst_first(query::Table& table) {
  std::vector<std::pair<std::vector<std::int64_t>, std::size_t>> keys(table.size());
  for (std::size_t row = 0; row < keys.size(); ++row) keys[row].second = row;
  for (const Criterion& criterion : kCriteria) {
    const std::size_t column = std::ranges::find(table.columns, criterion.column) - table.columns.begin();
    if (column == table.columns.size()) continue;
    for (auto& [ranks, row] : keys) ranks.push_back(criterion.rank(table.rows[row][column]));
  }
  std::ranges::sort(keys);
  std::vector<std::vector<query::Cell>> sorted;
  sorted.reserve(keys.size());
  for (const auto& key : keys) sorted.push_back(std::move(table.rows[key.second]));
  table.rows = std::move(sorted);
}

}  // namespace tfreach::cli::mcp
