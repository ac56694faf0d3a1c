#include "cli/history/wording.hpp"

#include <fmt/core.h>

#include "cli/changes.hpp"
#include "cli/terminal.hpp"
#include "query/cells.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::EventKind;

// `pass, now fail`, or only the one that there is.
std::string was_and_now(EventKind change, std::string_view was, std::string_view now) {
  if (change == EventKind::edge_added || change == EventKind::condition_added) return std::string(now);
  if (change == EventKind::edge_removed || change == EventKind::condition_removed) return std::string(was);
  return fmt::format("{}, now {}", was, now);
}

Style style_of(EventKind change) {
  using enum EventKind;
  if (change == added || change == edge_added || change == condition_added || change == link_added) return Style::green;
  const bool is_loss = change == removed || change == replaced || change == edge_removed ||
                       change == condition_removed || change == link_removed || change == link_broken;
  return is_loss ? Style::red : Style::yellow;
}

query::Cell attributes_cell(const std::vector<query::AttributeChange>& attributes) {
  query::Table table{{"path", "old", "new"}};
  for (const query::AttributeChange& one : attributes)
    table.rows.push_back({one.path, query::json_or_null(one.old_value), query::json_or_null(one.new_value)});
  return query::json_array(table);
}

}  // namespace

std::string detail_of(const query::Event& event) {
  if (event.is_drift) return event.change == EventKind::removed ? "deleted outside Terraform" : "outside Terraform";
  if (const auto* link = std::get_if<query::LinkChange>(&event.detail)) {
    std::string target = fmt::format("to {}:{} ({})", link->producer_workspace, link->producer, enum_name(link->kind));
    if (link->dangling_ids.empty()) return target;
    return fmt::format("{}: it still holds {}, which nothing manages any more", target, some_of(link->dangling_ids));
  }
  if (const auto* action = std::get_if<Action>(&event.detail)) return std::string(action->word());
  if (const auto* edge = std::get_if<query::EdgeChange>(&event.detail)) {
    const auto word = [](auto kind) {
      return kind == query::EdgeKind::both ? "depends_on and reference" : kind ? enum_name(*kind) : "";
    };
    return fmt::format("on {} ({})", edge->dependency, was_and_now(event.change, word(edge->was), word(edge->now)));
  }
  if (const auto* condition = std::get_if<query::ConditionChange>(&event.detail)) {
    const auto word = [](auto status) { return status ? enum_name(*status) : "no result"; };
    return fmt::format("{}{} ({})", noun_for(condition->kind),
                       condition->expression ? ' ' + *condition->expression : "",
                       was_and_now(event.change, word(condition->was), word(condition->now)));
  }
  const auto note = std::get<query::EventNote>(event.detail);
  if (note == query::EventNote::move_is_pending) return "planned, and not yet in the state";
  return note == query::EventNote::workspace_is_new ? "its workspace is new to the store" : "";
}

std::string words_of(EventKind change, std::size_t count) {
  std::string words(enum_name(change));
  const std::size_t space = words.find('_');
  return space == std::string::npos ? words : words.replace(space, 1, count == 1 ? " " : "s ");
}

std::string describe(const query::AttributeChange& change) {
  if (change.old_value.empty() && change.new_value.empty()) return change.path + ": its values are not kept";
  const auto value = [](const std::string& json) { return json.empty() ? "(not kept)" : json; };
  return fmt::format("{}: {} → {}", change.path, value(change.old_value), value(change.new_value));
}

std::string describe(const query::Event& event, std::size_t width) {
  const auto with_previous = [](const std::string& previous, const std::string& present) {
    return printable(previous.empty() ? present : previous + " → " + present);
  };
  std::string line = pad(paint(style_of(event.change), words_of(event.change)), width) + "  " +
                     with_previous(event.previous_address, event.address);
  if (!event.cloud_id.empty()) line += "  " + with_previous(event.previous_id, event.cloud_id);
  const std::string detail = detail_of(event);
  return detail.empty() ? line : line + "  " + paint(event.is_drift ? Style::magenta : Style::dim, printable(detail));
}

query::Table events_table(const std::vector<query::Event>& events) {
  using query::text_or_null;
  query::Table table{
      {"workspace", "address", "change", "time", "cloud_id", "previous_address", "previous_id", "detail"}};
  for (const query::Event& event : events) {
    // Programs know a broken link as `link_removed`, and tell it by its `dangling_ids`.
    const EventKind change = event.change == EventKind::link_broken ? EventKind::link_removed : event.change;
    table.rows.push_back({event.workspace, event.address, change, format_time(event.time), text_or_null(event.cloud_id),
                          text_or_null(event.previous_address), text_or_null(event.previous_id),
                          text_or_null(detail_of(event))});
  }
  return table;
}

query::Table changes_table(const std::vector<query::Event>& events) {
  query::Table table = events_table(events);
  table.columns.insert(table.columns.end(), {"attributes", "drift", "dangling_ids"});
  for (std::size_t at = 0; at < events.size(); ++at) {
    const auto* link = std::get_if<query::LinkChange>(&events[at].detail);
    table.rows[at].insert(table.rows[at].end(),
                          {attributes_cell(events[at].attributes), events[at].is_drift,
                           query::json_array(link != nullptr ? link->dangling_ids : std::vector<std::string>())});
  }
  return table;
}

}  // namespace tfreach::cli
