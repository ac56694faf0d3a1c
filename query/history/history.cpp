#include "query/history/history.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "query/history/ever_left.sql.hpp"
#include "query/history/ever_named.sql.hpp"
#include "query/history/timeline.hpp"
#include "query/subject.hpp"
#include "schema/address.hpp"

namespace tfreach::query {
namespace {

// Each is the id of an address, and the start of an interval there.
using IntervalKeys = std::set<std::pair<std::int64_t, Timestamp>>;

struct ObjectHistory {
  std::vector<Event> events;
  bool wanted = false;
};

// Replays a workspace's exports, and strings each object's intervals together.
class Replay {
 public:
  Replay(std::string workspace, Timestamp first_capture, const IntervalKeys* wanted)
      : workspace_(std::move(workspace)), first_capture_(first_capture), wanted_(wanted) {}

  std::vector<ObjectHistory> run(Timeline& timeline) {
    std::map<Timestamp, std::pair<std::vector<const ObjectInterval*>, std::vector<const ObjectInterval*>>> steps;
    for (const ObjectInterval& interval : timeline.intervals) {
      if (interval.until) steps[*interval.until].first.push_back(&interval);
      steps[interval.from].second.push_back(&interval);
    }
    for (const auto& [time, step] : steps) {
      for (const MatchedObject& object : match_objects(step.first, step.second, timeline.moves[time])) add(object);
    }
    return std::move(histories_);
  }

 private:
  // An object that fills an address that fell vacant on an earlier night took the other's place.
  std::size_t history_for(const MatchedObject& object) {
    if (object.before != nullptr) return history_of_.at(object.before);
    if (auto earlier = vacated_.extract(object.after->address)) return earlier.mapped();
    histories_.emplace_back();
    return histories_.size() - 1;
  }

  void add(const MatchedObject& object) {
    const auto [before, after] = object;
    const std::size_t position = history_for(object);
    std::vector<Event> events = events_of(object, workspace_);
    if (before == nullptr) {
      if (after->from <= first_capture_) events.front().change = EventKind::first_seen;
      if (!after->previous_address.empty()) {
        const ObjectInterval origin{.address = after->previous_address, .cloud_id = after->cloud_id};
        events.front().address = origin.address;
        events.push_back(events_of({&origin, after}, workspace_).front());
      }
    }
    ObjectHistory& traced = histories_[position];
    traced.events.insert(traced.events.end(), events.begin(), events.end());
    if (after == nullptr) {
      vacated_[before->address] = position;
      return;
    }
    const bool is_news = before == nullptr || before->action != after->action || object.is_replaced();
    if (is_news &&
        (after->action == Action::replace || after->action == Action::destroy || after->action == Action::forget)) {
      traced.events.push_back({.workspace = workspace_,
                               .address = after->address,
                               .change = EventKind::planned,
                               .time = after->from,
                               .cloud_id = after->cloud_id,
                               .detail = after->action});
    }
    history_of_[after] = position;
    traced.wanted = traced.wanted || wanted_ == nullptr || wanted_->contains({after->id, after->from});
  }

  std::string workspace_;
  Timestamp first_capture_;
  const IntervalKeys* wanted_;  // null for all
  std::vector<ObjectHistory> histories_;
  std::map<const ObjectInterval*, std::size_t> history_of_;
  std::map<std::string, std::size_t> vacated_;
};

void add_workspace(History& history, Session& session, const std::string& name, std::int64_t id,
                   const IntervalKeys* wanted) {
  const Table first =
      session.look_up("SELECT min(captured_at) AS time FROM capture WHERE workspace = :id", {{"id", id}});
  const Timestamp first_capture = first[0]["time"].integer();
  // An object that has not changed since the first export cannot have replaced another, so it is loaded only if wanted.
  std::vector<std::int64_t> addresses;
  if (wanted != nullptr) {
    for (const auto& [address, from] : *wanted) addresses.push_back(address);
  }
  Timeline timeline(session, id, wanted != nullptr ? first_capture : 0, addresses);
  history.workspaces.push_back(name);
  for (ObjectHistory& traced : Replay(name, first_capture, wanted).run(timeline)) {
    if (traced.wanted) history.objects.push_back(std::move(traced.events));
  }
}

IntervalKeys intervals_at(Session& session, const std::vector<std::int64_t>& instances) {
  const Table rows = session.look_up(
      "SELECT past.id, valid_from FROM json_each(:instances) CROSS JOIN instance_history AS past ON past.id = value",
      {{"instances", json_array(instances)}});
  IntervalKeys intervals;
  for (const Row row : rows) intervals.emplace(row["id"].integer(), row["valid_from"].integer());
  return intervals;
}

bool is_data_source(const Subject& subject) {
  const std::optional<Address> address = parse_address(subject.address);
  return address && address->kind == NodeKind::data;
}

}  // namespace

History find_history(Session& session, const HistoryRequest& request) {
  const std::string& subject = request.subject;
  const SubjectName name = read_subject_name(session, subject);
  const Parameters parameters{{"text", name.text}, {"workspace", name.workspace}};
  const std::vector<Subject> present = find_subjects(session, subject);
  const bool is_workspace = present.size() == 1 && present.front().kind == Subject::Kind::workspace;
  Table named = is_workspace ? Table{} : session.ask(embedded::ever_named_sql, parameters);
  if (named.empty() && present.empty()) named = session.ask(embedded::ever_left_sql, parameters);

  History history;
  // The history has no such text, but the subject may be spelled another way, as with a key left out.
  if (named.empty()) {
    const Subject found = resolve_subject(session, subject);
    const IntervalKeys wanted = is_workspace ? IntervalKeys() : intervals_at(session, found.instances);
    add_workspace(history, session, found.workspace, found.workspace_id, is_workspace ? nullptr : &wanted);
    return history;
  }
  std::map<std::pair<std::string, std::int64_t>, IntervalKeys> by_workspace;
  for (const Row row : named) {
    by_workspace[{row["workspace"].text(), row["workspace_id"].integer()}].emplace(row["id"].integer(),
                                                                                   row["valid_from"].integer());
  }
  // An id may pass from one workspace to another, but one address in two is two things.
  if (by_workspace.size() > 1 && named[0]["by_address"].integer() != 0) {
    std::vector<Subject> candidates;
    candidates.reserve(by_workspace.size());
    for (const auto& entry : by_workspace) candidates.push_back({.workspace = entry.first.first, .address = name.text});
    throw ambiguous_subject(subject, candidates);
  }
  // Data sources that still read an id do not compete with the object that had it.
  if (std::count_if(present.begin(), present.end(), std::not_fn(is_data_source)) > 1) {
    throw ambiguous_subject(subject, present);
  }
  for (const auto& [workspace, intervals] : by_workspace) {
    add_workspace(history, session, workspace.first, workspace.second, &intervals);
  }
  return history;
}

}  // namespace tfreach::query
