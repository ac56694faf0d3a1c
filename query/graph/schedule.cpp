#include "query/graph/schedule.hpp"

#include <algorithm>

#include "schema/waves.hpp"

namespace tfreach::query {
namespace {

NodeGraph workspaces_before(const NodeGraph& all, const std::string& workspace) {
  const auto found = std::find_if(all.nodes.begin(), all.nodes.end(),
                                  [&](const GraphNode& node) { return node.workspace == workspace; });
  if (found == all.nodes.end()) return {};
  return subgraph(all, reachable(all.edges, static_cast<Vertex>(found - all.nodes.begin()), all.nodes.size()));
}

// A schedule in which only the level and the graph are set.
Schedule load_schedule(Session& session, const ScheduleRequest& request) {
  if (request.subject && request.level == Level::workspace) {
    return {Level::workspace, workspaces_before(load_workspace_graph(session).graph, request.subject->workspace)};
  }
  if (request.subject) return {Level::resource, load_prerequisites(session, request.subject->nodes)};
  if (request.level != Level::resource) {
    NodeGraph graph = load_workspace_graph(session).graph;
    if (request.level == Level::workspace || graph.nodes.size() > 1) return {Level::workspace, std::move(graph)};
  }
  return {Level::resource, load_workspaces(session, {})};
}

}  // namespace

Schedule schedule_waves(Session& session, const ScheduleRequest& request) {
  Schedule schedule = load_schedule(session, request);
  const NodeGraph& graph = schedule.graph;
  const bool of_workspaces = schedule.level == Level::workspace;
  const std::vector<bool> timed = of_workspaces ? std::vector<bool>(graph.nodes.size(), true) : graph.resources();
  const Waves waves(graph.edges, timed);
  schedule.waves = waves.list();
  schedule.critical_path = waves.critical_path();
  schedule.cycles = number_cycles(graph.edges);
  for (const std::vector<Vertex>& wave : schedule.waves) schedule.width = std::max(schedule.width, wave.size());
  // Edges inside a workspace do not order workspaces.
  schedule.gaps = of_workspaces ? GraphGaps{graph.workspaces(), unlinked_readers(session, graph.workspaces())}
                                : gaps_inside(session, graph.workspaces());
  if (of_workspaces) append(schedule.gaps.all, gaps_in(session, topic::kObjects, graph.workspaces()));
  if (!request.parallelism) return schedule;
  std::vector<std::uint64_t> jobs;
  for (Vertex vertex = 0; vertex < graph.nodes.size(); ++vertex) {
    schedule.jobs += jobs.emplace_back(timed[vertex] ? graph.nodes[vertex].instances.value_or(1) : 0);
  }
  schedule.steps = waves.steps(jobs, *request.parallelism);
  return schedule;
}

}  // namespace tfreach::query
