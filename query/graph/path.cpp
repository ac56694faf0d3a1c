#include "query/graph/path.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "query/graph/walk.hpp"

namespace tfreach::query {
namespace {

// The subject's nodes. If it contains the other subject, as a module may, then without those of the other.
std::vector<std::int64_t> nodes_apart(const Subject& subject, const Subject& other) {
  std::vector<std::int64_t> nodes = subject.nodes;
  if (nodes.size() <= other.nodes.size()) return nodes;
  const std::unordered_set<std::int64_t> shared(other.nodes.begin(), other.nodes.end());
  std::erase_if(nodes, [&](std::int64_t node) { return shared.contains(node); });
  return nodes;
}

// The way to the nearest of the targets; empty if none was reached.
std::vector<PathStop> stops_to(Session& session, const std::vector<ReachedNode>& reached,
                               const std::vector<std::int64_t>& targets) {
  const std::unordered_set<std::int64_t> wanted(targets.begin(), targets.end());
  const auto last = std::find_if(reached.begin(), reached.end(), [&](auto& node) { return wanted.contains(node.id); });
  if (last == reached.end()) return {};
  std::unordered_map<std::int64_t, const ReachedNode*> by_id;
  for (const ReachedNode& node : reached) by_id.emplace(node.id, &node);
  std::vector<PathStop> stops{{last->workspace, last->address}};
  std::vector<Hop> hops;
  for (const ReachedNode* node = &*last;; node = by_id.at(node->via_id)) {
    stops.push_back({node->via_workspace, node->via});
    hops.push_back({node->via_id, node->id});
    if (node->depth == 1) break;
  }
  std::vector<HopLabels> labels = labels_of(session, hops);
  for (std::size_t hop = 0; hop < hops.size(); ++hop) stops[hop + 1].labels = std::move(labels[hop]);
  std::reverse(stops.begin(), stops.end());
  return stops;
}

}  // namespace

Path find_path(Session& session, const Subject& first, const Subject& second) {
  std::vector<std::string> workspaces;
  Gaps readers;
  const auto search = [&](const Subject& from, const Subject& to) {
    const auto reached = reach(session, nodes_apart(from, to), {.direction = Direction::dependencies, .all = true});
    for (std::string& name : workspaces_of(from, reached)) workspaces.push_back(std::move(name));
    append(readers, unlinked_readers_among(session, from, reached));
    return stops_to(session, reached, nodes_apart(to, from));
  };
  const std::vector<PathStop> forward = search(first, second);
  const std::vector<PathStop> backward = search(second, first);
  GraphGaps gaps = gaps_inside(session, workspaces);
  if (!forward.empty()) return {backward.empty() ? Relation::first_depends : Relation::each_depends, forward, gaps};
  if (!backward.empty()) return {Relation::second_depends, backward, gaps};
  // Behind a reader lies another workspace, which cannot order two things in one.
  if (first.workspace != second.workspace) append(gaps.all, readers);
  return {first.nodes == second.nodes ? Relation::same_block : Relation::independent, {}, gaps};
}

}  // namespace tfreach::query
