#include "cli/mcp/result.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <utility>

#include "cli/mcp/shorten.hpp"
#include "cli/mcp/worst_first.hpp"
#include "cli/terminal.hpp"
#include "query/json.hpp"
#include "schema/error.hpp"
#include "schema/json_writer.hpp"

namespace tfreach::cli::mcp {
namespace {

using query::Cell;
using Element = simdjson::dom::element;

constexpr std::size_t kLargestRow = 4'000;
constexpr std::size_t kLargestValue = 1'000;  // of those that are in no list
constexpr std::size_t kRoomForNote = 400;
constexpr std::size_t kMostSideRows = 10;
constexpr std::size_t kMostCounts = 20;
constexpr std::string_view kCoverage = "coverage.";

// A key of the result: one value, or a list of which some rows are shown.
struct Entry {
  std::string name;  // `effects`, `coverage.gaps`
  std::optional<std::string> value;
  std::vector<std::string> rows;  // those of the page that could fit, as JSON
  std::size_t bytes = 0;          // of those
  std::size_t shown = 0;
  std::size_t total = 0;
  bool is_counted = true;
  std::map<std::string, std::size_t> counts;
};

// These have a row for each workspace. Unless asked for by name, they must not crowd out the answer.
bool is_side_list(std::string_view name) {
  return name == "compared" || name == "warnings" || name == "coverage.workspaces" || name == "coverage.limits";
}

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
    simdjson::dom::parser parser;
    Element nested;
    const std::string json = cell.kind() == Cell::Kind::json ? printable_json(cell.text()) : "";
    const bool is_nested = parser.parse(json).get(nested) == simdjson::SUCCESS;
    if (is_nested && nested.is_array()) return add_array(name, nested.get_array().value_unsafe());
    if (name != "coverage" || !is_nested) {
      entries_.push_back({.name = name, .value = shortened_value(cell, kLargestValue, is_cut_)});
      return;
    }
    const simdjson::dom::object members = nested.get_object().value();
    for (const auto [key, value] : members) add(fmt::format("{}{}", kCoverage, key), nested_cell(value));
  }

  void add(const std::string& name, query::Table& table) {
    Entry& list = entries_.emplace_back(Entry{.name = name});
    if (!is_in_order(name)) sort_worst_first(table);
    const std::optional<std::size_t> fate = fate_column(table.columns);
    for (const std::vector<Cell>& row : table.rows) {
      if (fate && !is_in_order(name) && !row[*fate].is_null()) count(list, row[*fate].text());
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

  // `terms` only repeats the question.
  bool has_rows() const {
    return std::ranges::any_of(
        entries_, [](const Entry& one) { return one.total > 0 && !is_side_list(one.name) && one.name != "terms"; });
  }

  void set_summary(std::string_view text) { summary_ = shortened_value(Cell(text), kLargestValue, is_cut_); }

  std::string finish() {
    check_list_name();
    share(kLargestResult - std::min(kLargestResult, json("").size() + kRoomForNote));
    return json(note());
  }

 private:
  bool is_in_order(const std::string& name) const { return std::ranges::count(layout_.in_order, name) > 0; }

  // What an answer could not know goes with every page of it.
  bool is_paged(const Entry& list) const {
    return page_.list ? list.name == page_.list : !list.name.starts_with(kCoverage) && list.name != "warnings";
  }

  std::size_t offset_of(const Entry& list) const { return is_paged(list) ? page_.offset : 0; }

  std::size_t limit_of(const Entry& list) const {
    const std::size_t usual = is_side_list(list.name) && list.name != page_.list ? kMostSideRows : SIZE_MAX;
    if (is_paged(list)) return std::min(usual, page_.limit.value_or(SIZE_MAX));
    return list.name.starts_with(kCoverage) || list.name == "warnings" ? kMostSideRows : 0;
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
      // First, so that each page gets somewhere.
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

  void write_totals(JsonWriter& out) const {
    out.string("totals").begin_object();
    for (const Entry& list : entries_) {
      if (list.value) continue;
      out.string(list.name).raw(list.is_counted ? std::to_string(list.total)
                                                : query::json_object({{"at_least", list.total}}).text());
    }
    out.end_object().string("counts").begin_object();
    for (const Entry& list : entries_) {
      if (list.counts.empty()) continue;
      out.string(list.name).begin_object();
      for (const auto& [word, rows] : list.counts) out.string(word).raw(std::to_string(rows));
      out.end_object();
    }
    out.end_object();
  }

  static void write_entry(JsonWriter& out, std::string_view key, const Entry& entry) {
    out.string(key);
    if (entry.value) {
      out.raw(*entry.value);
      return;
    }
    out.begin_array();
    for (std::size_t row = 0; row < entry.shown; ++row) out.raw(entry.rows[row]);
    out.end_array();
  }

  std::string json(const std::string& how_to_go_on) const {
    JsonWriter out;
    out.begin_object();
    if (!summary_.empty()) out.string("summary").raw(summary_);
    out.string("age_seconds").raw(query::to_json(age_seconds_));
    write_totals(out);
    out.string("truncated").raw(how_to_go_on.empty() ? "false" : "true");
    if (!how_to_go_on.empty()) out.string("note").string(how_to_go_on);
    for (const Entry& entry : entries_) {
      if (!entry.name.starts_with(kCoverage)) write_entry(out, entry.name, entry);
    }
    out.string("coverage").begin_object();
    for (const Entry& entry : entries_) {
      if (entry.name.starts_with(kCoverage)) write_entry(out, entry.name.substr(kCoverage.size()), entry);
    }
    return printable_json(out.end_object().end_object().take());
  }

  const Layout& layout_;
  const Page& page_;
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
