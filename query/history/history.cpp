#include "query/history/history.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "query/history/ever_left.sql.hpp"
#include "query/history/ever_named.sql.hpp"
#include "query/history/name.hpp"
#include "query/subject.hpp"
#include "schema/address.hpp"

namespace tfreach::query {
namespace {

// Spells, by the id of their address and their start.
using Spells = std::set<std::pair<std::int64_t, Timestamp>>;

struct Lineage {
  std::vector<Event> events;
  bool wanted = false;
};

// Replays a workspace's exports, and strings each object's spells together.
class Replay {
 public:
  Replay(std::string workspace, Timestamp first_capture, const Spells* wanted)
      : workspace_(std::move(workspace)), first_capture_(first_capture), wanted_(wanted) {}

  std::vector<Lineage> run(Timeline& timeline) {
    std::map<Timestamp, std::pair<std::vector<const Sighting*>, std::vector<const Sighting*>>> steps;
    for (const Sighting& sighting : timeline.sightings) {
      if (sighting.until) steps[*sighting.until].first.push_back(&sighting);
      steps[sighting.from].second.push_back(&sighting);
    }
    for (const auto& [time, step] : steps) {
      for (const Succession& succession : match_objects(step.first, step.second, timeline.moves[time])) add(succession);
    }
    return std::move(lineages_);
  }

 private:
  // An object that fills an address that fell vacant on an earlier night took the other's place.
  std::size_t lineage_for(const Succession& succession) {
    if (succession.before != nullptr) return lineage_of_.at(succession.before);
    if (auto earlier = vacated_.extract(succession.after->address)) return earlier.mapped();
    lineages_.emplace_back();
    return lineages_.size() - 1;
  }

  void add(const Succession& succession) {
    const auto [before, after] = succession;
    const std::size_t position = lineage_for(succession);
    std::vector<Event> events = events_of(succession, workspace_);
    if (before == nullptr) {
      if (after->from <= first_capture_) events.front().change = "first_seen";
      if (!after->previous_address.empty()) {
        const Sighting origin{.address = after->previous_address, .cloud_id = after->cloud_id};
        events.front().address = origin.address;
        events.push_back(events_of({&origin, after}, workspace_).front());
      }
    }
    Lineage& lineage = lineages_[position];
    lineage.events.insert(lineage.events.end(), events.begin(), events.end());
    if (after == nullptr) {
      vacated_[before->address] = position;
      return;
    }
    const bool is_news = before == nullptr || before->action != after->action || succession.is_replaced();
    if (is_news && (after->action == "replace" || after->action == "delete" || after->action == "forget")) {
      lineage.events.push_back(
          {workspace_, after->address, "planned", after->from, after->cloud_id, "", "", after->action});
    }
    lineage_of_[after] = position;
    lineage.wanted = lineage.wanted || wanted_ == nullptr || wanted_->contains({after->id, after->from});
  }

  std::string workspace_;
  Timestamp first_capture_;
  const Spells* wanted_;  // null for all
  std::vector<Lineage> lineages_;
  std::map<const Sighting*, std::size_t> lineage_of_;
  std::map<std::string, std::size_t> vacated_;
};

void add_workspace(History& history, Session& session, const std::string& name, std::int64_t id, const Spells* wanted) {
  const Table first =
      session.look_up("SELECT min(captured_at) AS time FROM capture WHERE workspace = :id", {{"id", id}});
  const Timestamp first_capture = first[0]["time"].integer();
  // An object that has not changed since the first export is in no other object's story.
  std::vector<std::int64_t> addresses;
  if (wanted != nullptr) {
    for (const auto& [address, from] : *wanted) addresses.push_back(address);
  }
  Timeline timeline(session, id, wanted != nullptr ? first_capture : 0, addresses);
  history.workspaces.push_back(name);
  for (Lineage& lineage : Replay(name, first_capture, wanted).run(timeline)) {
    if (lineage.wanted) history.objects.push_back(std::move(lineage.events));
  }
}

bool is_data_source(const Subject& subject) {
  const std::optional<Address> address = parse_address(subject.address);
  return address && address->kind == NodeKind::data;
}

}  // namespace

History find_history(Session& session, std::string_view subject) {
  const Name name = read_name(session, subject);
  const Parameters parameters{{"text", name.text}, {"workspace", name.workspace}};
  const std::vector<Subject> present = find_subjects(session, subject);
  const bool is_workspace = present.size() == 1 && present.front().kind == Subject::Kind::workspace;
  Table named = is_workspace ? Table{} : session.ask(embedded::ever_named_sql, parameters);
  if (named.empty() && present.empty()) named = session.ask(embedded::ever_left_sql, parameters);

  History history;
  if (named.empty()) {
    const Subject found = resolve_subject(session, subject);
    const Spells none;
    add_workspace(history, session, found.workspace, found.workspace_id, is_workspace ? nullptr : &none);
    return history;
  }
  std::map<std::pair<std::string, std::int64_t>, Spells> by_workspace;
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
  for (const auto& [workspace, spells] : by_workspace) {
    add_workspace(history, session, workspace.first, workspace.second, &spells);
  }
  return history;
}

}  // namespace tfreach::query
