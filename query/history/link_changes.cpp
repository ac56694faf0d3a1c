#include "query/history/link_changes.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "query/history/crossing_links.sql.hpp"
#include "query/history/dead_pasted_ids.sql.hpp"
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
  std::int64_t producer_id = 0;
  TFREACH_COLUMNS(workspace, address, producer_workspace, producer, kind, producer_id)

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

// By the id of the former owner, and the workspace and the address of the block that holds them.
using DeadIds = std::map<std::tuple<std::int64_t, std::int64_t, std::string>, std::vector<std::string>>;

// A link joins two keys, so it ends when either goes. If only the owner's went, the holder is left with a dead id.
DeadIds dead_ids_behind(Session& session, const std::vector<CrossingLink>& ended,
                        const std::map<std::int64_t, Timestamp>& times) {
  std::set<std::vector<std::int64_t>> owners;
  for (const CrossingLink& link : ended) {
    if (link.kind == LinkKind::pasted) owners.insert({link.producer_id, times.at(link.producer_workspace)});
  }
  if (owners.empty()) return {};
  DeadIds dead;
  for (const Row row : session.ask(embedded::dead_pasted_ids_sql, {{"owners", cell_from(owners)}}))
    dead[{row["owner"].integer(), row["workspace"].integer(), row["address"].text()}].push_back(
        row["identifier"].text());
  return dead;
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

  std::vector<CrossingLink> added;
  std::vector<CrossingLink> ended;
  std::set_difference(after.begin(), after.end(), before.begin(), before.end(), std::back_inserter(added));
  std::set_difference(before.begin(), before.end(), after.begin(), after.end(), std::back_inserter(ended));

  std::map<std::int64_t, std::vector<Event>> changes;
  std::set<std::string> in_doubt;
  const auto report = [&](const CrossingLink& link, EventKind change, const std::vector<std::string>& dead_ids) {
    const Baseline& reader = *by_id.at(link.workspace);
    const Baseline& producer = *by_id.at(link.producer_workspace);
    if (!has_comparable_keys(reader) || !has_comparable_keys(producer)) {
      in_doubt.insert(reader.workspace);
      return;
    }
    changes[reader.id].push_back({.workspace = reader.workspace,
                                  .address = link.address,
                                  .change = change,
                                  .time = std::max(reader.last, producer.last),
                                  .detail = LinkChange{producer.workspace, link.producer, link.kind, dead_ids}});
  };
  for (const CrossingLink& link : added) report(link, EventKind::link_added, {});
  DeadIds dead = dead_ids_behind(session, ended, times);
  for (const CrossingLink& link : ended) {
    const std::vector<std::string>& ids = dead[{link.producer_id, link.workspace, link.address}];
    report(link, ids.empty() ? EventKind::link_removed : EventKind::link_broken, ids);
  }
  for (const std::string& name : in_doubt) gaps.push_back({Gap::Code::links_not_compared, name});
  return changes;
}

}  // namespace tfreach::query
