#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/graph/labels.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

enum class Direction { dependents, dependencies };

struct WalkOptions {
  Direction direction = Direction::dependents;
  bool all = false;  // list every kind of node, and not only resources and data sources
  std::optional<std::int64_t> depth;
};

// What the nodes reach, across workspaces, nearest first: workspace, address, kind, depth, via, via_workspace, and the
// ids id, via_id, first_id and last_id.
Table walk(Session& session, const std::vector<std::int64_t>& nodes, const WalkOptions& options);

// For each row of a walk, the labels that the dependent end of its hop carries.
std::vector<HopLabels> labels_of_walk(Session& session, const Table& reached, Direction direction);

struct PathStop {
  std::string workspace;
  std::string address;
  HopLabels labels;  // of its edge to the next stop
};

// A shortest path from one subject to something of the other that it depends on. Empty if there is none.
struct Path {
  std::vector<PathStop> stops;
  std::vector<std::string> workspaces;  // those that were searched
  std::vector<std::string> dead_ends;
};

Path find_path(Session& session, const Subject& dependent, const Subject& dependency);

// The remote-state readers, in the subject or in the rows of its dependencies, that lead to no workspace.
std::vector<std::string> dead_ends(Session& session, const Subject& subject, const Table& reached);

// Those of the subject and of the rows, each once.
std::vector<std::string> workspaces_of(const Subject& subject, const Table& reached);

}  // namespace tfreach::query
