#include "query/history/link_changes.hpp"

#include <algorithm>
#include <set>

#include "query/history/crossing_links.sql.hpp"
#include "query/history/keys_changed.sql.hpp"
#include "store/views.hpp"

namespace tfreach::query {
namespace {

struct CrossingLink {
  std::int64_t workspace = 0;
  std::string address;
  std::int64_t producer_workspace = 0;
  std::string producer;
  LinkKind kind = LinkKind::remote_state;
  TFREACH_COLUMNS(workspace, address, producer_workspace, producer, kind)

  bool operator<(const CrossingLink& other) const { return columns() < other.columns(); }
};

std::set<CrossingLink> links_in(const Table& table) {
  const std::vector<CrossingLink> links = rows_as<CrossingLink>(table);
  return {links.begin(), links.end()};
}

bool has_changed_keys(Session& session, const Baseline& baseline) {
  if (baseline.last <= baseline.since) return false;
  const Parameters parameters{{"workspace", baseline.id}, {"since", baseline.since}};
  return session.look_up(embedded::keys_changed_sql, parameters)[0]["changed"].integer() != 0;
}

// Each kind of input gives other link keys.
bool has_comparable_keys(const Baseline& baseline) {
  return baseline.inputs == baseline.past_inputs && !baseline.spans_upgrade();
}

}  // namespace

std::map<std::int64_t, std::vector<Event>> find_link_changes(Session& session, const std::vector<Baseline>& baselines,
                                                             std::optional<std::int64_t> workspace, Gaps& gaps) {
  if (baselines.size() < 2 ||
      std::ranges::none_of(baselines, [&](const Baseline& one) { return has_changed_keys(session, one); }))
    return {};
  std::map<std::int64_t, const Baseline*> by_id;
  std::map<std::int64_t, Timestamp> times;
  std::vector<std::int64_t> readers;
  for (const Baseline& one : baselines) {
    by_id[one.id] = &one;
    times[one.id] = one.since;
    if (!one.is_new && workspace.value_or(one.id) == one.id) readers.push_back(one.id);
  }
  const Parameters parameters{{"workspaces", json_array(readers)}};
  const std::set<CrossingLink> after = links_in(session.ask(embedded::crossing_links_sql, parameters));
  std::set<CrossingLink> before;
  store::with_views_at(session.database(), times,
                       [&] { before = links_in(session.look_up(embedded::crossing_links_sql, parameters)); });

  std::map<std::int64_t, std::vector<Event>> changes;
  std::set<std::string> in_doubt;
  const auto add_missing = [&](const auto& links, const auto& others, EventKind change) {
    for (const CrossingLink& link : links) {
      if (others.contains(link)) continue;
      const Baseline& reader = *by_id.at(link.workspace);
      const Baseline& producer = *by_id.at(link.producer_workspace);
      if (!has_comparable_keys(reader) || !has_comparable_keys(producer)) {
        in_doubt.insert(reader.workspace);
        continue;
      }
      changes[reader.id].push_back({.workspace = reader.workspace,
                                    .address = link.address,
                                    .change = change,
                                    .time = std::max(reader.last, producer.last),
                                    .detail = LinkChange{producer.workspace, link.producer, link.kind}});
    }
  };
  add_missing(after, before, EventKind::link_added);
  add_missing(before, after, EventKind::link_removed);
  for (const std::string& name : in_doubt) gaps.push_back({Gap::Code::links_not_compared, name});
  return changes;
}

}  // namespace tfreach::query
