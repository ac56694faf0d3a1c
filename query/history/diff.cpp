#include "query/history/diff.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "query/history/baselines.sql.hpp"
#include "query/history/changed_objects.sql.hpp"
#include "query/history/condition_changes.sql.hpp"
#include "query/history/edge_changes.sql.hpp"
#include "query/history/link_changes.hpp"
#include "query/history/updates.hpp"
#include "query/subject.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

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

// Only a plan shows that an object was deleted by hand. A later state may still have it.
bool is_unnoticed_loss(const MatchedObject& object, const WorkspaceDrift& earlier) {
  const auto found = object.before == nullptr ? earlier.find(object.after->id) : earlier.end();
  return found != earlier.end() && found->second.is_gone && !found->second.paths.empty() &&
         ValueTree::parse(found->second.paths.front().old_value).text == object.after->cloud_id;
}

// What came, went, moved or was replaced.
std::vector<Event> comings_and_goings(const Baseline& baseline, const Timeline& timeline,
                                      const std::vector<MatchedObject>& objects, const DriftAtBothTimes& drift) {
  // An object has a new interval whenever the plan for it changes. It came with the first and went with the last.
  std::map<std::pair<std::string, std::string>, std::pair<Timestamp, Timestamp>> stays;
  for (const ObjectInterval& interval : timeline.intervals) {
    auto& stay = stays.try_emplace({interval.address, interval.cloud_id}, interval.from, 0).first->second;
    stay.second = interval.until.value_or(0);
  }
  std::vector<Event> changes;
  for (const MatchedObject& object : objects) {
    if (!baseline.inputs.plan && (is_unapplied_move(object) || is_unnoticed_loss(object, drift.before))) continue;
    for (Event& event : events_of(object, baseline.workspace)) {
      const auto [came, went] = stays.at({event.address, event.cloud_id});
      event.time = event.change == EventKind::removed ? went : came;
      const auto found = object.after == nullptr ? drift.after.find(object.before->id) : drift.after.end();
      event.is_drift = found != drift.after.end() && found->second.is_gone;
      changes.push_back(std::move(event));
    }
  }
  return changes;
}

std::vector<MatchedObject> objects_since(const Timeline& timeline, Timestamp since) {
  std::vector<const ObjectInterval*> before;
  std::vector<const ObjectInterval*> after;
  for (const ObjectInterval& interval : timeline.intervals) {
    if (interval.from <= since) before.push_back(&interval);
    if (!interval.until) after.push_back(&interval);
  }
  std::map<std::string, std::string> moves;
  for (const auto& recorded : timeline.moves) moves.insert(recorded.second.begin(), recorded.second.end());
  return match_objects(before, after, moves);
}

void add_value_gaps(const Baseline& baseline, const DriftAtBothTimes& drift, Gaps& gaps) {
  const auto add_gap = [&](Gap::Code code) { gaps.push_back({code, baseline.workspace}); };
  if (!baseline.past_kept) {
    add_gap(Gap::Code::stored_by_old_release);
  } else if (baseline.kept_by_both() == Kept::identifiers) {
    add_gap(Gap::Code::settings_not_compared);
  } else if (baseline.kept != baseline.past_kept) {
    add_gap(Gap::Code::values_not_compared);
  }
  // A later plan without drift shows that there is none, new or old.
  if (baseline.inputs.plan != baseline.past_inputs.plan && (!baseline.inputs.plan || !drift.after.empty()))
    add_gap(Gap::Code::drift_not_compared);
}

std::vector<Event> instance_changes(Session& session, const Baseline& baseline, Gaps& gaps) {
  std::map<std::int64_t, Timestamp> times;
  const Table changed = session.ask(embedded::changed_objects_sql,
                                    {{"workspace", baseline.id}, {"since", baseline.since}, {"until", baseline.last}});
  for (const Row row : changed) times[row["id"].integer()] = row["time"].integer();
  Timeline timeline(session, baseline.id, baseline.since, changed.integers("id"));
  std::erase_if(timeline.intervals,
                [&](const ObjectInterval& one) { return one.until && *one.until <= baseline.since; });

  DriftAtBothTimes drift;
  if (baseline.past_inputs.plan && !timeline.intervals.empty())
    drift.before = drift_at(session, baseline.id, baseline.since);
  if (baseline.inputs.plan && !timeline.intervals.empty()) drift.after = drift_at(session, baseline.id, baseline.last);
  add_value_gaps(baseline, drift, gaps);

  const std::vector<MatchedObject> objects = objects_since(timeline, baseline.since);
  std::vector<Event> changes = comings_and_goings(baseline, timeline, objects, drift);
  std::ranges::move(find_updates(session, baseline, objects, drift, times, gaps), std::back_inserter(changes));
  if (changes.empty() && baseline.was_written) gaps.push_back({Gap::Code::unseen_write, baseline.workspace});
  return changes;
}

std::vector<Event> all_as_added(Session& session, const Baseline& baseline) {
  const Timeline timeline(session, baseline.id, baseline.since - 1);
  std::vector<Event> changes = comings_and_goings(baseline, timeline, objects_since(timeline, baseline.since - 1), {});
  for (Event& event : changes) event.detail = EventNote::workspace_is_new;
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
  if (baseline.is_new) return all_as_added(session, baseline);
  std::vector<Event> changes;
  if (baseline.last <= baseline.since) {
    add_gap(Gap::Code::no_later_export);
    return changes;
  }
  if (baseline.is_late) add_gap(Gap::Code::no_earlier_export);
  if (baseline.inputs.show_instances() && baseline.past_inputs.show_instances()) {
    changes = instance_changes(session, baseline, gaps);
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
  std::optional<std::int64_t> workspace;
  if (request.workspace) workspace = resolve_workspace(session, *request.workspace);
  const auto baselines =
      rows_as<Baseline>(session.ask(embedded::baselines_sql, {{"since", request.since}, {"day_end", request.day_end}}));
  if (!request.since && std::ranges::all_of(baselines, &Baseline::is_late))
    throw Error(ErrorCode::usage, "diff needs --since TIME, or a workspace with two exports. Ingest a later one.");
  Diff diff;
  auto links = find_link_changes(session, baselines, workspace, diff.gaps);
  for (const Baseline& baseline : baselines) {
    if (workspace.value_or(baseline.id) != baseline.id) continue;
    std::vector<Event> changes = changes_in(session, baseline, diff.gaps);
    std::ranges::move(links[baseline.id], std::back_inserter(changes));
    // Objects first, then conditions, edges and links.
    std::ranges::stable_sort(changes, {}, [](const Event& event) {
      return std::tuple(event.change > EventKind::updated, std::string_view(event.address), event.change);
    });
    diff.comparisons.push_back({baseline.workspace, baseline.is_new ? std::nullopt : std::optional(baseline.since),
                                baseline.last, std::move(changes)});
  }
  diff.gaps.push_back({Gap::Code::kept_values_only});
  const auto workspaces = request.workspace ? std::vector{*request.workspace} : std::vector<std::string>();
  append(diff.gaps, warning_gaps(session, topic::kObjects | topic::kIdentifiers, workspaces));
  return diff;
}

}  // namespace tfreach::query
