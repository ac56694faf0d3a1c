#include "query/history/diff.hpp"

#include <algorithm>
#include <tuple>

#include "query/history/baselines.sql.hpp"
#include "query/history/condition_changes.sql.hpp"
#include "query/history/edge_changes.sql.hpp"
#include "query/history/timeline.hpp"
#include "query/subject.hpp"

namespace tfreach::query {
namespace {

// The two exports of a workspace that are compared.
struct Baseline {
  std::int64_t id = 0;
  std::string workspace;
  Timestamp since = 0, last = 0;
  bool is_late = false;  // its first export stands in for an earlier one
  bool is_new = false;   // other workspaces had one by then, and it had none
  Inputs inputs, past_inputs;
  TFREACH_COLUMNS(id, workspace, since, last, is_late, is_new, inputs, past_inputs)
};

// Each input shows other edges. The source has every reference, and a plan has all that its state has.
bool show_same_edges(const Inputs& a, const Inputs& b) {
  if (a.source || b.source) return a.source && b.source;
  return a.dot == b.dot && a.plan == b.plan && (a.plan || a.state == b.state);
}

// Only a plan shows a move that is pending. In a state, the object is where it has been all along.
bool is_unapplied_move(const MatchedObject& object) {
  const auto [before, after] = object;
  return before != nullptr && after != nullptr && before->previous_address == after->address &&
         before->cloud_id == after->cloud_id;
}

std::vector<Event> instance_changes(Session& session, const Baseline& baseline, Timestamp since) {
  const Timeline timeline(session, baseline.id, since);
  std::vector<const ObjectInterval*> before;
  std::vector<const ObjectInterval*> after;
  // An object has a new interval whenever the plan for it changes. It came with the first and went with the last.
  std::map<std::pair<std::string, std::string>, std::pair<Timestamp, Timestamp>> stays;
  for (const ObjectInterval& interval : timeline.intervals) {
    if (interval.from <= since) before.push_back(&interval);
    if (!interval.until) after.push_back(&interval);
    auto& stay = stays.try_emplace({interval.address, interval.cloud_id}, interval.from, 0).first->second;
    stay.second = interval.until.value_or(0);
  }
  std::map<std::string, std::string> moves;
  for (const auto& recorded : timeline.moves) moves.insert(recorded.second.begin(), recorded.second.end());
  std::vector<Event> changes;
  for (const MatchedObject& object : match_objects(before, after, moves)) {
    if (!baseline.inputs.plan && is_unapplied_move(object)) continue;
    for (Event& event : events_of(object, baseline.workspace)) {
      const auto [came, went] = stays.at({event.address, event.cloud_id});
      event.time = event.change == EventKind::removed ? went : came;
      changes.push_back(std::move(event));
    }
  }
  return changes;
}

template <typename Detail>
void add_graph_changes(Session& session, std::string_view sql, const Baseline& baseline, std::vector<Event>& changes) {
  const Table rows = session.ask(sql, {{"workspace", baseline.id}, {"since", baseline.since}});
  const std::vector<Detail> details = rows_as<Detail>(rows);
  auto detail = details.begin();
  for (Event& event : rows_as<Event>(rows)) {
    event.workspace = baseline.workspace;
    event.detail = *detail++;
    changes.push_back(std::move(event));
  }
}

std::vector<Event> changes_in(Session& session, const Baseline& baseline, std::vector<Gap>& gaps) {
  const auto add_gap = [&](Gap::Code code) { gaps.push_back({code, baseline.workspace}); };
  std::vector<Event> changes;
  if (baseline.is_new) {
    changes = instance_changes(session, baseline, baseline.since - 1);
    for (Event& event : changes) event.detail = EventNote::workspace_is_new;
    return changes;
  }
  if (baseline.last <= baseline.since) {
    add_gap(Gap::Code::no_later_export);
    return changes;
  }
  if (baseline.is_late) add_gap(Gap::Code::no_earlier_export);
  if (baseline.inputs.show_instances() && baseline.past_inputs.show_instances()) {
    changes = instance_changes(session, baseline, baseline.since);
  } else {
    add_gap(Gap::Code::instances_not_compared);
  }
  if (!show_same_edges(baseline.inputs, baseline.past_inputs)) {
    add_gap(Gap::Code::graph_not_compared);
    return changes;
  }
  add_graph_changes<EdgeChange>(session, embedded::edge_changes_sql, baseline, changes);
  add_graph_changes<ConditionChange>(session, embedded::condition_changes_sql, baseline, changes);
  if (baseline.inputs.plan != baseline.past_inputs.plan) {
    add_gap(Gap::Code::results_not_compared);
    std::erase_if(changes, [](const Event& event) { return event.change == EventKind::condition_changed; });
  }
  if (baseline.inputs != baseline.past_inputs) add_gap(Gap::Code::inputs_differ);
  return changes;
}

}  // namespace

Diff find_changes(Session& session, const DiffRequest& request) {
  const Cell workspace = request.workspace ? resolve_workspace(session, *request.workspace) : Cell();
  const Parameters parameters{{"since", request.since}, {"day_end", request.day_end}, {"workspace", workspace}};
  Diff diff;
  for (const Baseline& baseline : rows_as<Baseline>(session.ask(embedded::baselines_sql, parameters))) {
    std::vector<Event> changes = changes_in(session, baseline, diff.gaps);
    // Objects first, then edges and conditions.
    std::ranges::stable_sort(changes, {}, [](const Event& event) {
      return std::tuple(event.change > EventKind::replaced, std::string_view(event.address), event.change);
    });
    diff.comparisons.push_back({baseline.workspace, baseline.is_new ? std::nullopt : std::optional(baseline.since),
                                baseline.last, std::move(changes)});
  }
  const auto workspaces = request.workspace ? std::vector{*request.workspace} : std::vector<std::string>();
  append(diff.gaps, warning_gaps(session, topic::kObjects | topic::kIdentifiers, workspaces));
  return diff;
}

}  // namespace tfreach::query
