#include "cli/mcp/result.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <span>
#include <utility>

#include "cli/mcp/shorten.hpp"
#include "cli/mcp/worst_first.hpp"
#include "cli/terminal.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"

namespace tfreach::cli::mcp {
namespace {

using query::Cell;
using Element = simdjson::dom::element;
using Members = std::vector<std::pair<std::string, Cell>>;

constexpr std::size_t kLargestRow = 4'000;
constexpr std::size_t kLargestValue = 1'000;  // of those that are in no list
constexpr std::size_t kRoomForNote = 440;     // with `truncated`, and the braces of the result and of `coverage`
constexpr std::size_t kMostSideRows = 10;
constexpr std::size_t kMostCounts = 20;
constexpr std::string_view kCoverage = "coverage.";

// A key of the result: one value, or a list of which some rows are shown. Values and rows are printable JSON.
struct Entry {
  std::string name;  // `effects`, `coverage.gaps`
  std::optional<std::string> value;
  std::vector<std::string> rows;  // those of the page that could fit, as JSON
  std::size_t bytes = 0;          // of those
  std::size_t shown = 0;
  std::size_t total = 0;
  bool is_counted = true;  // false if `total` is only how far a stream was read
  std::map<std::string, std::size_t> counts;

  Cell json() const {
    return Cell::json(value ? *value : fmt::format("[{}]", fmt::join(std::span(rows).first(shown), ",")));
  }
};

std::size_t size_of_member(std::string_view key, std::string_view json) {
  return key.size() + json.size() + std::string_view(R"("":,)").size();
}

// These have a row for each workspace. Unless asked for by name, they must not crowd out the answer.
bool is_side_list(std::string_view name) {
  return name == "compared" || name == "warnings" || name == "coverage.workspaces" || name == "coverage.limits";
}

// What an answer could not know, which goes with every page of it.
bool is_context(std::string_view name) { return name.starts_with(kCoverage) || name == "warnings"; }

Cell nested_cell(Element value) { return Cell::json(simdjson::minify(value)); }

std::string_view text_at(Element object, std::string_view key) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? text : "";
}

// The first of each code, then the second of each, so that no kind of gap is lost among the many of another.
void alternate_codes(std::vector<Element>& items) {
  std::map<std::string_view, std::size_t> seen;
  std::multimap<std::size_t, Element> by_turn;
  for (const Element item : items) by_turn.emplace(seen[text_at(item, "code")]++, item);
  items.clear();
  for (const auto& turn : by_turn) items.push_back(turn.second);
}

class ResultBuilder {
 public:
  explicit ResultBuilder(const Layout& layout) : layout_(layout), page_(layout.page) {}

  void add(const std::string& name, const Cell& cell) {
    if (cell.kind() == Cell::Kind::json) {
      Element nested;
      if (parser_.parse(printable_json(cell.text())).get(nested) == simdjson::SUCCESS) return add_nested(name, nested);
    }
    add_value(name, cell);
  }

  void add(const std::string& name, query::Table& table) {
    Entry& list = entries_.emplace_back(Entry{.name = name});
    if (!is_in_order(name)) sort_worst_first(table);
    const std::optional<std::size_t> outcome = outcome_column(table.columns);
    for (const std::vector<Cell>& row : table.rows) {
      if (outcome && !is_in_order(name) && !row[*outcome].is_null()) count(list, row[*outcome].text());
      if (wants_next(list)) keep(list, shortened_row(table.columns, row, kLargestRow, is_cut_));
      ++list.total;
    }
  }

  void add(const std::string& name, Stream& stream) {
    if (is_in_order(name)) return add_as_it_comes(name, stream);
    query::Table table{stream.columns};
    for (std::vector<Cell> row; stream.next(row);) table.rows.push_back(row);
    add(name, table);
  }

  // Whether the answer has found anything. The list `terms` only repeats the question.
  bool has_rows() const {
    return std::ranges::any_of(
        entries_, [](const Entry& one) { return one.total > 0 && !is_side_list(one.name) && one.name != "terms"; });
  }

  void set_summary(std::string_view text) { summary_ = shortened_value(Cell(text), kLargestValue, is_cut_); }

  std::string finish() {
    check_list_name();
    Members result = figures();
    std::size_t taken = kRoomForNote;
    for (const auto& [key, value] : result) taken += size_of_member(key, value.text());
    for (const Entry& entry : entries_) taken += size_of_member(entry.name, entry.value.value_or("[]"));
    share(kLargestResult - std::min(kLargestResult, taken));

    const std::string how_to_go_on = note();
    result.emplace_back("truncated", !how_to_go_on.empty());
    if (!how_to_go_on.empty()) result.emplace_back("note", how_to_go_on);
    Members coverage;
    for (const Entry& entry : entries_) {
      const bool is_coverage = entry.name.starts_with(kCoverage);
      (is_coverage ? coverage : result)
          .emplace_back(entry.name.substr(is_coverage ? kCoverage.size() : 0), entry.json());
    }
    result.emplace_back("coverage", query::json_object(coverage));
    return query::json_object(result).text();
  }

 private:
  bool is_in_order(const std::string& name) const { return std::ranges::count(layout_.in_order, name) > 0; }

  bool is_paged(const Entry& list) const { return page_.list ? list.name == page_.list : !is_context(list.name); }

  std::size_t offset_of(const Entry& list) const { return is_paged(list) ? page_.offset : 0; }

  std::size_t limit_of(const Entry& list) const {
    const std::size_t usual = is_side_list(list.name) && list.name != page_.list ? kMostSideRows : SIZE_MAX;
    if (is_paged(list)) return std::min(usual, page_.limit.value_or(SIZE_MAX));
    return is_context(list.name) ? kMostSideRows : 0;
  }

  bool is_full(const Entry& list) const { return list.rows.size() >= limit_of(list) || list.bytes >= kLargestResult; }
  bool wants_next(const Entry& list) const { return list.total >= offset_of(list) && !is_full(list); }

  static void keep(Entry& list, std::string row) {
    list.bytes += row.size() + 1;
    list.rows.push_back(std::move(row));
  }

  static void count(Entry& list, std::string_view word) {
    constexpr std::size_t kLongestWord = 40;
    const std::string key = shortened_text(word, kLongestWord);
    ++list.counts[list.counts.size() < kMostCounts || list.counts.contains(key) ? key : "other"];
  }

  void add_value(const std::string& name, const Cell& cell) {
    entries_.push_back({.name = name, .value = shortened_value(cell, kLargestValue, is_cut_)});
  }

  // Each member of `coverage` is an entry of its own, so that its lists can be cut and paged.
  void add_nested(const std::string& name, Element nested) {
    if (nested.is_array()) return add_array(name, nested.get_array().value_unsafe());
    if (name != "coverage") return add_value(name, nested_cell(nested));
    const simdjson::dom::object members = nested.get_object().value();
    for (const auto [key, value] : members) add_nested(fmt::format("{}{}", kCoverage, key), value);
  }

  void add_array(const std::string& name, simdjson::dom::array array) {
    Entry& list = entries_.emplace_back(Entry{.name = name});
    std::vector<Element> items;
    for (const Element item : array) items.push_back(item);
    alternate_codes(items);
    if (name == "coverage.workspaces" && !items.empty()) {
      const auto captured = [](Element item) { return parse_timestamp(text_at(item, "captured_at")).value_or(0); };
      std::ranges::stable_sort(items, {}, captured);
      age_seconds_ = std::max<Duration>(0, layout_.now - captured(items.front())) / 1000;
    }
    for (const Element item : items) {
      if (name == "coverage.gaps") count(list, text_at(item, "code"));
      if (wants_next(list)) keep(list, shortened_value(nested_cell(item), kLargestRow, is_cut_));
      ++list.total;
    }
  }

  // A statement may have no end, so its rows are neither held nor counted for long.
  void add_as_it_comes(const std::string& name, Stream& stream) {
    using Clock = std::chrono::steady_clock;
    Entry& list = entries_.emplace_back(Entry{.name = name});
    const Clock::time_point start = Clock::now();
    for (std::vector<Cell> row; list.is_counted && stream.next(row); ++list.total) {
      if (wants_next(list)) {
        keep(list, shortened_row(stream.columns, row, kLargestRow, is_cut_));
      } else if (is_full(list) && layout_.counting_time) {
        list.is_counted = Clock::now() - start < std::chrono::milliseconds(*layout_.counting_time);
      }
    }
  }

  void check_list_name() const {
    std::vector<std::string> names;
    for (const Entry& entry : entries_) {
      if (!entry.value) names.push_back(entry.name);
    }
    if (!page_.list || std::ranges::count(names, *page_.list) > 0) return;
    throw Error(ErrorCode::usage,
                fmt::format("this answer has no list called {}. It has {}.", *page_.list, fmt::join(names, ", ")));
  }

  // The list that has had the least room gets the next row, so a short list is whole beside a long one.
  void share(std::size_t room) {
    std::multimap<std::size_t, Entry*> by_room_taken;
    for (Entry& list : entries_) {
      // The list that was asked for comes first, so that each page has at least one of its rows.
      if (list.name == page_.list) by_room_taken.emplace(0, &list);
    }
    for (Entry& list : entries_) {
      if (list.name != page_.list) by_room_taken.emplace(0, &list);
    }
    while (!by_room_taken.empty()) {
      const auto [taken, list] = *by_room_taken.begin();
      by_room_taken.erase(by_room_taken.begin());
      if (list->shown == list->rows.size() || list->rows[list->shown].size() >= room) continue;
      const std::size_t size = list->rows[list->shown++].size() + 1;
      room -= size;
      by_room_taken.emplace(taken + size, list);
    }
  }

  // Empty if nothing that was asked for is missing.
  std::string note() const {
    std::string text = is_cut_ ? "Long values are cut at `…`." : "";
    const auto has_more = [&](const Entry& list) {
      return offset_of(list) + list.shown < list.total && is_paged(list) &&
             (list.name == page_.list || !is_side_list(list.name));
    };
    const auto first = std::ranges::find_if(entries_, has_more);
    if (first == entries_.end()) return text;
    return fmt::format(
        "Rows are left out: `totals` has each list's length. Narrow the question, or repeat it with, for instance, "
        "list={} and offset={}.{}{}",
        first->name, offset_of(*first) + first->shown, is_cut_ ? " " : "", text);
  }

  // The keys that come first, and do not depend on how many rows are shown.
  Members figures() const {
    Members totals;
    Members counts;
    for (const Entry& list : entries_) {
      if (list.value) continue;
      totals.emplace_back(list.name,
                          list.is_counted ? Cell(list.total) : query::json_object({{"at_least", list.total}}));
      if (!list.counts.empty())
        counts.emplace_back(list.name, query::json_object(Members(list.counts.begin(), list.counts.end())));
    }
    Members members{{"age_seconds", age_seconds_},
                    {"totals", query::json_object(totals)},
                    {"counts", Cell::json(printable_json(query::json_object(counts).text()))}};
    if (!summary_.empty()) members.emplace(members.begin(), "summary", Cell::json(summary_));
    return members;
  }

  const Layout& layout_;
  const Page& page_;
  simdjson::dom::parser parser_;
  std::vector<Entry> entries_;
  std::string summary_;
  std::optional<std::int64_t> age_seconds_;
  bool is_cut_ = false;
};

}  // namespace

std::string bounded_result(Answer answer, const Layout& layout) {
  ResultBuilder builder(layout);
  for (auto& part : answer.parts) std::visit([&](auto& content) { builder.add(part.first, content); }, part.second);
  // Only the text says whether an empty answer is proven.
  const auto render = answer.renderers.find("text");
  if (render != answer.renderers.end() && (layout.has_headline || !builder.has_rows())) {
    const std::string text = render->second();
    builder.set_summary(text.substr(0, layout.has_headline ? text.find('\n') : text.find_last_not_of('\n') + 1));
  }
  for (const auto& [name, cell] : answer.context) builder.add(name, cell);
  return builder.finish();
}

}  // namespace tfreach::cli::mcp
