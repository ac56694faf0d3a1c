#include "query/history/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "query/history/baselines.sql.hpp"
#include "query/history/condition_changes.sql.hpp"
#include "query/history/edge_changes.sql.hpp"
#include "schema/inputs.hpp"
#include "schema/listing.hpp"

namespace tfreach::query {
namespace {

// Each input shows other edges. The source has every reference, and a plan has all that its state has.
bool show_same_edges(const Inputs& a, const Inputs& b) {
  if (a.source || b.source) return a.source && b.source;
  return a.dot == b.dot && a.plan == b.plan && (a.plan || a.state == b.state);
}

// Only a plan shows a move that is pending. In a state, the object is where it has been all along.
bool is_unapplied_move(const Succession& succession) {
  const auto [before, after] = succession;
  return before != nullptr && after != nullptr && before->previous_address == after->address &&
         before->cloud_id == after->cloud_id;
}

std::vector<Event> instance_changes(Session& session, const Row& workspace, Timestamp since) {
  const Timeline timeline(session, workspace["id"].integer(), since);
  std::vector<const Sighting*> before;
  std::vector<const Sighting*> after;
  // An object has a new spell whenever the plan for it changes. It came with the first and went with the last.
  std::map<std::pair<std::string, std::string>, std::pair<Timestamp, Timestamp>> stays;
  for (const Sighting& sighting : timeline.sightings) {
    if (sighting.from <= since) before.push_back(&sighting);
    if (!sighting.until) after.push_back(&sighting);
    auto& stay = stays.try_emplace({sighting.address, sighting.cloud_id}, sighting.from, 0).first->second;
    stay.second = sighting.until.value_or(0);
  }
  std::map<std::string, std::string> moves;
  for (const auto& recorded : timeline.moves) moves.insert(recorded.second.begin(), recorded.second.end());
  const bool has_plan = Inputs::from_json(workspace["inputs"].text()).plan;
  std::vector<Event> changes;
  for (const Succession& succession : match_objects(before, after, moves)) {
    if (!has_plan && is_unapplied_move(succession)) continue;
    for (Event& event : events_of(succession, workspace["workspace"].text())) {
      const auto [came, went] = stays.at({event.address, event.cloud_id});
      event.time = event.change == "removed" ? went : came;
      changes.push_back(std::move(event));
    }
  }
  return changes;
}

void add_graph_changes(Session& session, const Row& workspace, Timestamp since, std::vector<Event>& changes) {
  for (const std::string_view sql : {embedded::edge_changes_sql, embedded::condition_changes_sql}) {
    const Table found = session.ask(sql, {{"workspace", workspace["id"]}, {"since", since}});
    for (const Row row : found) {
      changes.push_back({.workspace = workspace["workspace"].text(),
                         .address = row["address"].text(),
                         .change = row["change"].text(),
                         .time = row["time"].integer(),
                         .detail = row["detail"].text()});
    }
  }
}

// Instances first, then edges and conditions, whose changes have two words: `edge_added`.
bool is_listed_before(const Event& a, const Event& b) {
  const bool a_is_graph = a.change.find('_') != std::string::npos;
  const bool b_is_graph = b.change.find('_') != std::string::npos;
  return std::tie(a_is_graph, a.address, a.change, a.detail) < std::tie(b_is_graph, b.address, b.change, b.detail);
}

// The workspaces of which something is to be said, by what that is.
using Remarks = std::map<std::string_view, std::vector<std::string>>;

std::vector<Event> changes_in(Session& session, const Row& workspace, Remarks& remarks) {
  const std::string name = workspace["workspace"].text();
  const Timestamp since = workspace["baseline"].integer();
  if (workspace["is_new"].integer() != 0) {
    std::vector<Event> changes = instance_changes(session, workspace, since - 1);
    for (Event& event : changes) event.detail = "its workspace is new to the store";
    return changes;
  }
  if (workspace["last"].integer() <= since) {
    remarks["there is no later export to compare, so no change can show."].push_back(name);
    return {};
  }
  if (workspace["is_late"].integer() != 0) {
    remarks["compared with the first export, as the store holds nothing earlier."].push_back(name);
  }
  std::vector<Event> changes;
  const Inputs inputs = Inputs::from_json(workspace["inputs"].text());
  const Inputs past_inputs = Inputs::from_json(workspace["past_inputs"].text());
  if (inputs.show_instances() && past_inputs.show_instances()) {
    changes = instance_changes(session, workspace, since);
  } else {
    remarks["instances are not compared, as that takes a plan or a state at both times."].push_back(name);
  }
  if (!show_same_edges(inputs, past_inputs)) {
    remarks["edges and conditions are not compared, as the inputs are not those of that time."].push_back(name);
    return changes;
  }
  add_graph_changes(session, workspace, since, changes);
  if (inputs.plan != past_inputs.plan) {
    remarks["the results of conditions are not compared, as that takes a plan at both times or at neither."].push_back(
        name);
    std::erase_if(changes, [](const Event& event) { return event.change == "condition_changed"; });
  }
  if (inputs != past_inputs) {
    remarks["the inputs are not those of that time, so edges and conditions may differ for that alone."].push_back(
        name);
  }
  return changes;
}

}  // namespace

Diff find_changes(Session& session, Since since, std::optional<std::int64_t> workspace) {
  Diff diff;
  Remarks remarks;
  const Table baselines =
      session.ask(embedded::baselines_sql, {{"since", since.start}, {"day_end", since.end}, {"workspace", workspace}});
  for (const Row row : baselines) {
    const Cell from = row["is_new"].integer() != 0 ? Cell() : Cell(format_time(row["baseline"].integer()));
    diff.compared.rows.push_back({row["workspace"], from, format_time(row["last"].integer())});
    std::vector<Event> changes = changes_in(session, row, remarks);
    std::sort(changes.begin(), changes.end(), is_listed_before);
    diff.changes.insert(diff.changes.end(), changes.begin(), changes.end());
  }
  for (const auto& [remark, names] : remarks) diff.limits.push_back(fmt::format("{}: {}", some_of(names), remark));
  return diff;
}

}  // namespace tfreach::query
