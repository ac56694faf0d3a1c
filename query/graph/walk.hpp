#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/graph/gaps.hpp"
#include "query/graph/labels.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

enum class Direction { dependents, dependencies };
constexpr auto names_of(Direction) { return name_list("dependents", "dependencies"); }

struct WalkOptions {
  Direction direction = Direction::dependents;
  bool all = false;  // list every kind of node, and not only resources and data sources
  std::optional<std::int64_t> depth;
};

// A node that a walk lists. The way to it from `via`, the listed node before it, may cross nodes that are not listed:
//   via -> first -> ... -> last -> this node
struct ReachedNode {
  std::int64_t id = 0;
  std::string workspace;
  std::string address;
  NodeKind kind = NodeKind::resource;
  std::int64_t depth = 0;
  std::string via;
  std::string via_workspace;
  std::int64_t via_id = 0;
  std::int64_t first_id = 0;
  std::int64_t last_id = 0;
  TFREACH_COLUMNS(id, workspace, address, kind, depth, via, via_workspace, via_id, first_id, last_id)
};

struct Walk {
  std::vector<ReachedNode> nodes;
  std::vector<HopLabels> labels;  // for each node, those at the dependent's end of the way from `via`
  GraphGaps gaps;
};

// What depends on the subject, or what it depends on.
Walk walk(Session& session, const Subject& subject, const WalkOptions& options);

// What the nodes reach, across workspaces, nearest first.
std::vector<ReachedNode> reach(Session& session, const std::vector<std::int64_t>& nodes, const WalkOptions& options);

// The workspaces of the subject and of what it reached, each once.
std::vector<std::string> workspaces_of(const Subject& subject, const std::vector<ReachedNode>& reached);

// The remote-state readers, in the subject or among its dependencies, that lead to no workspace.
Gaps unlinked_readers_among(Session& session, const Subject& subject, const std::vector<ReachedNode>& dependencies);

}  // namespace tfreach::query
