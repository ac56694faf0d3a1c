#include "query/graph/walk.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

#include "query/graph/walk.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

Walk walk(Session& session, const Subject& subject, const WalkOptions& options) {
  const bool to_dependents = options.direction == Direction::dependents;
  Walk found{.nodes = reach(session, subject.nodes, options)};
  std::vector<Hop> hops;
  hops.reserve(found.nodes.size());
  for (const ReachedNode& node : found.nodes) {
    hops.push_back(to_dependents ? Hop{node.id, node.last_id} : Hop{node.via_id, node.first_id});
  }
  found.labels = labels_of(session, hops);
  const std::vector<std::string> workspaces = workspaces_of(subject, found.nodes);
  if (to_dependents) {
    std::vector<std::int64_t> ids(found.nodes.size());
    std::ranges::transform(found.nodes, ids.begin(), &ReachedNode::id);
    found.gaps = gaps_of_dependents(session, workspaces, subject, ids);
  } else {
    found.gaps = gaps_inside(session, workspaces);
    append(found.gaps.all, unlinked_readers_among(session, subject, found.nodes));
  }
  return found;
}

std::vector<ReachedNode> reach(Session& session, const std::vector<std::int64_t>& nodes, const WalkOptions& options) {
  const Parameters parameters{
      {"nodes", json_array(nodes)}, {"direction", options.direction}, {"all", options.all}, {"depth", options.depth}};
  return rows_as<ReachedNode>(session.ask(embedded::walk_sql, parameters));
}

std::vector<std::string> workspaces_of(const Subject& subject, const std::vector<ReachedNode>& reached) {
  std::set<std::string> names{subject.workspace};
  for (const ReachedNode& node : reached) names.insert(node.workspace);
  return {names.begin(), names.end()};
}

Gaps unlinked_readers_among(Session& session, const Subject& subject, const std::vector<ReachedNode>& dependencies) {
  std::unordered_set<std::int64_t> met(subject.nodes.begin(), subject.nodes.end());
  for (const ReachedNode& node : dependencies) met.insert(node.id);
  return unlinked_readers(session, workspaces_of(subject, dependencies),
                          [&](std::int64_t id) { return met.contains(id); });
}

}  // namespace tfreach::query
