#include "schema/waves.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "query/graph/gaps.hpp"
#include "query/graph/node_graph.hpp"
#include "query/json.hpp"
#include "query/subject.hpp"

namespace tfreach::cli {
namespace {

using query::NodeGraph;

struct Schedule {
  NodeGraph graph;
  bool of_workspaces = false;
  std::vector<std::vector<Vertex>> waves;
  std::vector<Vertex> critical_path;
  std::vector<int> cycles;  // by vertex
  std::size_t width = 0;
  std::uint64_t jobs = 0;
  std::optional<std::int64_t> parallelism;
  std::optional<std::uint64_t> steps;

  std::string name(Vertex vertex) const {
    return name_of(graph.nodes[vertex], graph.nodes.front().workspace != graph.nodes.back().workspace);
  }
  bool is_critical(std::size_t wave, Vertex vertex) const { return critical_path[wave] == vertex; }
};

NodeGraph workspaces_before(const NodeGraph& all, const std::string& workspace) {
  const auto found = std::find_if(all.nodes.begin(), all.nodes.end(),
                                  [&](const query::GraphNode& node) { return node.workspace == workspace; });
  if (found == all.nodes.end()) return {};
  return subgraph(all, reachable(all.edges, static_cast<Vertex>(found - all.nodes.begin()), all.nodes.size()));
}

void load(Schedule& schedule, Invocation& invocation) {
  query::Session& session = invocation.session();
  const auto level = invocation.text("--level");
  if (const auto text = invocation.text("SUBJECT")) {
    const query::Subject subject = query::resolve_subject(session, *text);
    schedule.of_workspaces = level == "workspace";
    schedule.graph = schedule.of_workspaces
                         ? workspaces_before(query::load_workspace_graph(session).graph, subject.workspace)
                         : query::load_prerequisites(session, subject.nodes);
    return;
  }
  if (level != "resource") schedule.graph = query::load_workspace_graph(session).graph;
  schedule.of_workspaces = level == "workspace" || schedule.graph.nodes.size() > 1;
  if (!schedule.of_workspaces) schedule.graph = query::load_workspaces(session, {});
}

void plan_waves(Schedule& schedule) {
  const NodeGraph& graph = schedule.graph;
  const std::vector<bool> timed =
      schedule.of_workspaces ? std::vector<bool>(graph.nodes.size(), true) : graph.resources();
  const Waves waves(graph.edges, timed);
  schedule.waves = waves.list();
  schedule.critical_path = waves.critical_path();
  schedule.cycles = number_cycles(graph.edges);
  for (const std::vector<Vertex>& wave : schedule.waves) schedule.width = std::max(schedule.width, wave.size());
  if (!schedule.parallelism) return;
  std::vector<std::uint64_t> jobs;
  for (Vertex vertex = 0; vertex < graph.nodes.size(); ++vertex) {
    schedule.jobs += jobs.emplace_back(timed[vertex] ? graph.nodes[vertex].instances.value_or(1) : 0);
  }
  schedule.steps = waves.steps(jobs, *schedule.parallelism);
}

query::Cell names_of(const Schedule& schedule, const std::vector<Vertex>& vertices) {
  std::vector<std::string> names;
  names.reserve(vertices.size());
  for (const Vertex vertex : vertices) names.push_back(schedule.name(vertex));
  return query::json_array(names);
}

std::string render(const Schedule& schedule) {
  if (schedule.waves.empty()) return "There is no resource or data source to build.\n";
  std::string text;
  for (std::size_t wave = 0; wave < schedule.waves.size(); ++wave) {
    text += paint(Style::bold, fmt::format("Wave {}", wave + 1)) + '\n';
    for (const Vertex vertex : schedule.waves[wave]) {
      const std::int64_t instances = schedule.graph.nodes[vertex].instances.value_or(1);
      text += fmt::format("{} {}{}{}\n", schedule.is_critical(wave, vertex) ? paint(Style::yellow, " *") : "  ",
                          printable(schedule.name(vertex)),
                          instances == 1 ? "" : paint(Style::dim, fmt::format(" ×{}", instances)),
                          schedule.cycles[vertex] == 0 ? "" : paint(Style::red, " (in a cycle)"));
    }
  }
  text += fmt::format("\n{}, at most {} wide. The critical path is marked *.\n", counted(schedule.waves.size(), "wave"),
                      counted(schedule.width, schedule.of_workspaces ? "workspace" : "block"));
  if (!schedule.steps) return text;
  return text + fmt::format("At parallelism {}: {} for {}.\n", *schedule.parallelism, counted(*schedule.steps, "step"),
                            counted(schedule.jobs, schedule.of_workspaces ? "workspace" : "instance"));
}

Answer run_waves(Invocation& invocation) {
  const auto schedule = std::make_shared<Schedule>();
  schedule->parallelism = invocation.number("--parallelism", 1);
  load(*schedule, invocation);
  plan_waves(*schedule);

  std::vector<query::Cell> waves;
  std::vector<Vertex> cyclic;
  query::Table rows{{"wave", "workspace", "address", "critical"}};
  for (const std::vector<Vertex>& wave : schedule->waves) {
    for (const Vertex vertex : wave) {
      const query::GraphNode& node = schedule->graph.nodes[vertex];
      rows.rows.push_back(
          {waves.size() + 1, node.workspace, node.address, schedule->is_critical(waves.size(), vertex)});
      if (schedule->cycles[vertex] != 0) cyclic.push_back(vertex);
    }
    waves.push_back(names_of(*schedule, wave));
  }
  Answer answer{.csv = std::move(rows)};
  answer.add("level", schedule->of_workspaces ? "workspace" : "resource").add("waves", query::json_array(waves));
  answer.add("width", schedule->width).add("critical_path", names_of(*schedule, schedule->critical_path));
  answer.add("in_cycles", names_of(*schedule, cyclic));
  answer.add("parallelism", schedule->parallelism).add("steps", schedule->steps);
  const std::vector<std::string> workspaces = schedule->graph.workspaces();
  query::Session& session = invocation.session();
  if (schedule->of_workspaces) {
    add_coverage(answer, session, workspaces,
                 limits_of_readers(query::unlinked_readers(session, workspaces).texts("reader")));
  } else {
    add_graph_coverage(answer, session, workspaces);
  }
  if (!cyclic.empty()) {
    answer.notes.emplace_back(
        "No order satisfies a cycle, so its members share a wave here. `tfreach cycles` shows it.");
  }
  answer.renderers["text"] = [schedule] { return render(*schedule); };
  return answer;
}

}  // namespace

Command waves_command() {
  return {.name = "waves",
          .summary = "Show what can be built at once, and the critical path",
          .details =
              "Each block is in the first wave after all that it depends on. A subject is taken with what it needs in "
              "its workspace, as by -target. Without one, a store of several workspaces gives the order in which to "
              "apply them.",
          .examples = {"tfreach waves network --parallelism 10", "tfreach waves --level workspace"},
          .positionals = {{"SUBJECT", "A workspace, a module or a block", Count::optional}},
          .options = {{"--parallelism", "N", "Count the steps when N instances are built at once, each in one step"},
                      {"--level", "LEVEL", "What the nodes are", {"resource", "workspace"}}},
          .run = run_waves};
}

}  // namespace tfreach::cli
