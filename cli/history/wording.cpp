#include "cli/history/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "query/cells.hpp"

namespace tfreach::cli {
namespace {

using query::EventKind;

// `pass, now fail`, or only the one that there is.
std::string was_and_now(EventKind change, std::string_view was, std::string_view now) {
  if (change == EventKind::edge_added || change == EventKind::condition_added) return std::string(now);
  if (change == EventKind::edge_removed || change == EventKind::condition_removed) return std::string(was);
  return fmt::format("{}, now {}", was, now);
}

std::string detail_of(const query::Event& event) {
  if (const auto* action = std::get_if<Action>(&event.detail)) return std::string(action->word());
  if (const auto* edge = std::get_if<query::EdgeChange>(&event.detail)) {
    const auto word = [](auto kind) {
      return kind == query::EdgeKind::both ? "depends_on and reference" : kind ? enum_name(*kind) : "";
    };
    return fmt::format("on {} ({})", edge->dependency, was_and_now(event.change, word(edge->was), word(edge->now)));
  }
  if (const auto* condition = std::get_if<query::ConditionChange>(&event.detail)) {
    const auto word = [](auto status) { return status ? enum_name(*status) : "no result"; };
    return fmt::format("{}{} ({})",
                       condition->kind == ConditionKind::unknown ? "conditions" : enum_name(condition->kind),
                       condition->expression ? ' ' + *condition->expression : "",
                       was_and_now(event.change, word(condition->was), word(condition->now)));
  }
  const auto note = std::get<query::EventNote>(event.detail);
  if (note == query::EventNote::move_is_pending) return "planned, and not yet in the state";
  return note == query::EventNote::workspace_is_new ? "its workspace is new to the store" : "";
}

Style style_of(EventKind change) {
  using enum EventKind;
  if (change == added || change == edge_added || change == condition_added) return Style::green;
  const bool is_loss = change == removed || change == replaced || change == edge_removed || change == condition_removed;
  return is_loss ? Style::red : Style::yellow;
}

}  // namespace

std::string describe(const query::Event& event, std::size_t width) {
  std::string change(enum_name(event.change));
  std::replace(change.begin(), change.end(), '_', ' ');
  const auto with_previous = [](const std::string& previous, const std::string& present) {
    return printable(previous.empty() ? present : previous + " → " + present);
  };
  std::string line =
      pad(paint(style_of(event.change), change), width) + "  " + with_previous(event.previous_address, event.address);
  if (!event.cloud_id.empty()) line += "  " + with_previous(event.previous_id, event.cloud_id);
  const std::string detail = detail_of(event);
  return detail.empty() ? line : line + "  " + paint(Style::dim, printable(detail));
}

query::Table events_table(const std::vector<query::Event>& events) {
  using query::text_or_null;
  query::Table table{
      {"workspace", "address", "change", "time", "cloud_id", "previous_address", "previous_id", "detail"}};
  for (const query::Event& event : events) {
    table.rows.push_back({event.workspace, event.address, event.change, format_time(event.time),
                          text_or_null(event.cloud_id), text_or_null(event.previous_address),
                          text_or_null(event.previous_id), text_or_null(detail_of(event))});
  }
  return table;
}

}  // namespace tfreach::cli
