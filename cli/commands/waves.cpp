#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "query/graph/schedule.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

using query::Schedule;

std::string name_in(const Schedule& schedule, Vertex vertex) {
  return name_of(schedule.graph.nodes[vertex], schedule.graph.spans_workspaces());
}

query::Cell names_in(const Schedule& schedule, const std::vector<Vertex>& vertices) {
  std::vector<std::string> names;
  names.reserve(vertices.size());
  for (const Vertex vertex : vertices) names.push_back(name_in(schedule, vertex));
  return query::json_array(names);
}

std::string render(const Schedule& schedule, std::optional<std::int64_t> parallelism, GapCount gaps) {
  const bool of_workspaces = schedule.level == query::Level::workspace;
  if (schedule.waves.empty())
    return gaps.unless_any("There is no resource or data source to build.", "whether there is anything to build");
  std::string text;
  for (std::size_t wave = 0; wave < schedule.waves.size(); ++wave) {
    text += paint(Style::bold, fmt::format("Wave {}", wave + 1)) + '\n';
    for (const Vertex vertex : schedule.waves[wave]) {
      const std::int64_t instances = schedule.graph.nodes[vertex].instances.value_or(1);
      text += fmt::format("{} {}{}{}\n", schedule.critical_path[wave] == vertex ? paint(Style::yellow, " *") : "  ",
                          printable(name_in(schedule, vertex)),
                          instances == 1 ? "" : paint(Style::dim, fmt::format(" ×{}", instances)),
                          schedule.cycles[vertex] == 0 ? "" : paint(Style::red, " (in a cycle)"));
    }
  }
  text += fmt::format("\n{}, at most {} wide. The critical path is marked *.\n", counted(schedule.waves.size(), "wave"),
                      counted(schedule.width, of_workspaces ? "workspace" : "block"));
  if (!parallelism || !schedule.steps) return text;
  return text + fmt::format("At parallelism {}: {} for {}.\n", *parallelism, counted(*schedule.steps, "step"),
                            counted(schedule.jobs, of_workspaces ? "workspace" : "instance"));
}

Answer run_waves(Invocation& invocation) {
  query::ScheduleRequest request{.level = parse_enum<query::Level>(invocation.text("--level").value_or("")),
                                 .parallelism = invocation.number("--parallelism", 1)};
  query::Session& session = invocation.session();
  request.subject = query::resolve_if_given(session, invocation.text("SUBJECT"));
  const auto schedule = std::make_shared<const Schedule>(query::schedule_waves(session, request));

  std::vector<query::Cell> waves;
  std::vector<Vertex> cyclic;
  query::Table rows{{"wave", "workspace", "address", "critical"}};
  for (const std::vector<Vertex>& wave : schedule->waves) {
    for (const Vertex vertex : wave) {
      const query::GraphNode& node = schedule->graph.nodes[vertex];
      rows.rows.push_back(
          {waves.size() + 1, node.workspace, node.address, schedule->critical_path[waves.size()] == vertex});
      if (schedule->cycles[vertex] != 0) cyclic.push_back(vertex);
    }
    waves.push_back(names_in(*schedule, wave));
  }
  Answer answer{.csv = std::move(rows)};
  answer.add("level", schedule->level).add("waves", query::json_array(waves));
  answer.add("width", schedule->width).add("critical_path", names_in(*schedule, schedule->critical_path));
  answer.add("in_cycles", names_in(*schedule, cyclic));
  answer.add("parallelism", request.parallelism).add("steps", schedule->steps);
  const GapCount gaps = add_coverage(answer, session, schedule->gaps.workspaces, schedule->gaps.all);
  if (!cyclic.empty()) {
    answer.notes.emplace_back(
        "No order satisfies a cycle, so its members share a wave here. `tfreach cycles` shows it.");
  }
  answer.renderers["text"] = [=] { return render(*schedule, request.parallelism, gaps); };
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
