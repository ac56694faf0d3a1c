#include "query/blast/hidden.hpp"

#include <cstdint>
#include <set>
#include <string>
#include <utility>

#include "query/blast/between_plans.hpp"
#include "query/gaps/readers.hpp"

namespace tfreach::query {
namespace {

// How far a spread has come.
struct Frontier {
  std::set<std::int64_t> ids;
  std::set<std::string> workspaces;
  std::set<std::int64_t> objects;   // that change, so that a look-up may find something else
  std::set<std::string> losing;     // workspaces in which an object goes, and its identifiers with it
  std::set<std::int64_t> outputs;   // of root modules, which have a new value after the apply
  std::set<std::string> exporting;  // their workspaces
  std::set<std::string> entered;    // workspaces that have a plan, and that a change reaches which it has not seen
};

Frontier frontier_of(const Start& start, const std::vector<Arrival>& arrivals) {
  Frontier frontier;
  for (const Arrival& arrival : arrivals) {
    frontier.ids.insert(arrival.id);
    frontier.workspaces.insert(arrival.workspace);
    if (is_news_to_plan(start, arrival)) frontier.entered.insert(arrival.workspace);
    const bool goes = arrival.ends_object() || arrival.effect == EffectKind::gone;
    if (goes) frontier.losing.insert(arrival.workspace);
    if (goes || arrival.effect == EffectKind::update) frontier.objects.insert(arrival.id);
    if (arrival.address.starts_with("output.") && arrival.after_apply != AfterApply::same) {
      frontier.outputs.insert(arrival.id);
      frontier.exporting.insert(arrival.workspace);
    }
  }
  return frontier;
}

template <typename Item>
std::vector<Item> as_list(const std::set<Item>& items) {
  return {items.begin(), items.end()};
}

// The gaps in the flows of the workspaces that the change reaches, and of those that read a state which it changes. A
// workspace with a plan needs no flows, unless a change from elsewhere was followed along them.
Gaps missing_flows(Session& session, const Start& start, const Frontier& frontier) {
  const DoubtfulReaders readers = doubtful_readers(session, as_list(frontier.exporting));
  std::set<std::string> workspaces = frontier.workspaces;
  workspaces.insert(readers.workspaces.begin(), readers.workspaces.end());
  for (const auto& [id, name] : start.planned) {
    if (!frontier.entered.contains(name)) workspaces.erase(name);
  }
  if (workspaces.empty()) return {};
  std::vector<std::int64_t> ids = as_list(frontier.ids);
  ids.insert(ids.end(), readers.instances.begin(), readers.instances.end());
  Gaps gaps = gaps_in(session, topic::kFlows, as_list(workspaces), downstream_of(session, std::move(ids)));
  for (Gap& gap : gaps) {
    if (gap.code == Gap::Code::no_source || gap.code == Gap::Code::no_source_or_graph)
      gap.code = Gap::Code::blast_needs_source;
  }
  return gaps;
}

// `no_plan_or_state` already says of a workspace that it could not be searched.
void drop_repeated_unsearched(Gaps& gaps) {
  std::set<std::string> reported;
  for (const Gap& gap : gaps) {
    if (gap.code == Gap::Code::no_plan_or_state) reported.insert(gap.workspace);
  }
  std::erase_if(gaps,
                [&](const Gap& gap) { return gap.code == Gap::Code::unsearched && reported.contains(gap.workspace); });
}

}  // namespace

Gaps what_may_hide_effects(Session& session, const Start& start, const std::vector<Arrival>& arrivals) {
  const Frontier frontier = frontier_of(start, arrivals);
  Gaps gaps = missing_flows(session, start, frontier);
  if (!frontier.outputs.empty()) {
    const auto changes = [&](std::int64_t output) { return frontier.outputs.contains(output); };
    append(gaps, possible_readers(session, as_list(frontier.exporting), changes));
  }
  if (!frontier.losing.empty()) {
    append(gaps, warning_gaps(session, topic::kIdentifiers, as_list(frontier.losing),
                              downstream_of(session, as_list(frontier.objects))));
  }
  if (!frontier.objects.empty()) {
    append(gaps, ambiguous_lookups(session, as_list(frontier.objects)));
    append(gaps, gaps_of_search(session, topic::kObjects));
    drop_repeated_unsearched(gaps);
  }
  return gaps;
}

}  // namespace tfreach::query
