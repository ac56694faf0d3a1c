#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "query/graph/gaps.hpp"
#include "query/graph/node_graph.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

struct ScheduleRequest {
  std::optional<Subject> subject;  // with all that it needs; none for the whole store
  std::optional<Level> level;      // by default resources, but workspaces for a whole store of several
  std::optional<std::int64_t> parallelism;
};

// What can be built at once. See schema/waves.hpp.
struct Schedule {
  Level level = Level::resource;
  NodeGraph graph;
  std::vector<std::vector<Vertex>> waves;
  std::vector<Vertex> critical_path;   // one vertex of each wave
  std::vector<int> cycles;             // by vertex; 0 outside any cycle
  std::size_t width = 0;               // of the widest wave
  std::uint64_t jobs = 0;              // the instances or workspaces to build; only with a parallelism
  std::optional<std::uint64_t> steps;  // that they take at that parallelism
  GraphGaps gaps;
};

Schedule schedule_waves(Session& session, const ScheduleRequest& request);

}  // namespace tfreach::query
