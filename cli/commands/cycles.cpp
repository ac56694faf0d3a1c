#include "query/graph/cycles.hpp"

#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/graph/apply_loops.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "query/json.hpp"
#include "query/subject.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::Cycle;

// Why a cut is the easiest.
std::string_view reason_for(const query::Cut& cut) {
  using query::Effort;
  switch (cut.effort) {
    case Effort::depends_on: return "it is only a depends_on, so no value passes along it";
    case Effort::annotation: return "it feeds only a tag, a label or a description";
    case Effort::condition: return "it feeds only a condition, which a check block could hold instead";
    case Effort::trigger: return "it is only a trigger or a provisioner, which a terraform_data could hold instead";
    case Effort::argument: return "no edge is a mere depends_on or tag, and this has the fewest references";
    default: return "every edge decides how many instances there are, and this has the fewest references";
  }
}

// The position wraps around.
std::string name_at(const Cycle& cycle, std::size_t position) {
  return name_of(cycle.members.nodes[cycle.loop[position % cycle.loop.size()]], cycle.members.spans_workspaces());
}

Cell members_of(const Cycle& cycle) {
  std::vector<std::string> names;
  names.reserve(cycle.members.nodes.size());
  for (const query::GraphNode& node : cycle.members.nodes)
    names.push_back(name_of(node, cycle.members.spans_workspaces()));
  return query::json_array(names);
}

Cell path_of(const Cycle& cycle) {
  std::vector<std::string> names;
  names.reserve(cycle.loop.size());
  for (std::size_t position = 0; position < cycle.loop.size(); ++position) names.push_back(name_at(cycle, position));
  return query::json_array(names);
}

std::vector<std::pair<std::string, Cell>> edge_of(const Cycle& cycle, std::size_t hop) {
  return {{"dependent", name_at(cycle, hop)},
          {"dependency", name_at(cycle, hop + 1)},
          {"labels", to_cell(cycle.labels[hop])}};
}

std::vector<Cell> row_of(const Cycle& cycle) {
  std::vector<Cell> edges;
  edges.reserve(cycle.loop.size());
  for (std::size_t hop = 0; hop < cycle.loop.size(); ++hop) edges.push_back(query::json_object(edge_of(cycle, hop)));
  Cell cut;
  if (cycle.cut) {
    auto members = edge_of(cycle, cycle.cut->hop);
    members.insert(members.end(), {{"reason", reason_for(*cycle.cut)}, {"breaks_all", cycle.cut->breaks_all}});
    cut = query::json_object(members);
  }
  return {cycle.members.nodes[cycle.loop.front()].workspace,
          query::json_array(cycle.members.workspaces()),
          members_of(cycle),
          path_of(cycle),
          query::json_array(edges),
          cut,
          "plan",
          Cell()};
}

std::string render_cycle(const Cycle& cycle) {
  const std::size_t members = cycle.members.nodes.size();
  const std::string where = cycle.members.spans_workspaces()
                                ? "across " + counted(cycle.members.workspaces().size(), "workspace")
                                : "in " + printable(cycle.members.nodes.front().workspace);
  std::string text = paint(Style::bold, fmt::format("Cycle {}, of {}", where, counted(members, "member")));
  text += members == cycle.loop.size() ? ":\n" : ". A shortest loop:\n";
  for (std::size_t hop = 0; hop < cycle.loop.size(); ++hop) {
    const Style style = cycle.cut && cycle.cut->hop == hop ? Style::yellow : Style::dim;
    text += fmt::format("  {}\n    {}\n", printable(name_at(cycle, hop)),
                        paint(style, "↓ " + describe_with_places(cycle.labels[hop])));
  }
  text += fmt::format("  {}\n", printable(name_at(cycle, 0)));
  if (!cycle.cut) return text + "Ingest the source to see each edge's file and line, and which is easiest to cut.\n\n";
  return text + fmt::format("Easiest to cut: {} → {}: {}.{}\n\n", printable(name_at(cycle, cycle.cut->hop)),
                            printable(name_at(cycle, cycle.cut->hop + 1)), reason_for(*cycle.cut),
                            cycle.cut->breaks_all ? "" : " Another loop would remain.");
}

std::string render(const query::Cycles& cycles, GapCount gaps) {
  std::string text;
  for (const Cycle& cycle : cycles.blocks) text += render_cycle(cycle);
  for (const query::ApplyLoops& found : cycles.at_apply) text += render_loops(found);
  for (const Cycle& cycle : cycles.workspaces) {
    text += "Workspaces wait for each other, so no order applies each just once: ";
    for (std::size_t position = 0; position <= cycle.loop.size(); ++position) {
      text += (position == 0 ? "" : " → ") + printable(name_at(cycle, position));
    }
    text += "\n\n";
  }
  if (text.empty()) return gaps.unless_any("No cycles.", "whether there is a cycle");
  text.pop_back();
  return text;
}

Answer run_cycles(Invocation& invocation) {
  query::Session& session = invocation.session();
  const std::optional<query::Subject> subject = query::resolve_if_given(session, invocation.text("SUBJECT"));
  const auto cycles = std::make_shared<query::Cycles>(query::find_cycles(session, subject));
  query::Table blocks{{"workspace", "workspaces", "members", "path", "edges", "cut", "phase", "applies"}};
  for (const Cycle& cycle : cycles->blocks) blocks.rows.push_back(row_of(cycle));
  for (const query::ApplyLoops& found : cycles->at_apply) {
    for (const auto& loop : found.loops) blocks.rows.push_back(row_of_loop(found, loop));
  }
  query::Table between{{"members", "path"}};
  for (const Cycle& cycle : cycles->workspaces) between.rows.push_back({members_of(cycle), path_of(cycle)});

  Answer answer;
  answer.findings = !blocks.empty() || !between.empty();
  answer.add("cycles", std::move(blocks)).add("workspace_cycles", std::move(between));
  const GapCount gaps = add_coverage(answer, session, cycles->gaps.workspaces, cycles->gaps.all);
  answer.renderers["text"] = [cycles, gaps] { return render(*cycles, gaps); };
  return answer;
}

}  // namespace

Command cycles_command() {
  return {.name = "cycles",
          .summary = "Show each dependency cycle as a loop, and where to cut it",
          .details =
              "A configuration with a cycle has no plan: ingest its directory, or the output of `terraform graph "
              "-type=plan -draw-cycles`. A cycle at apply, which comes of the order of destroying, is found from a "
              "plan with its state and source, or from `terraform graph -plan=FILE -draw-cycles`. Cycles across "
              "workspaces are found too. With --detailed-exitcode, any cycle gives exit status 2.",
          .examples = {"tfreach cycles"},
          .positionals = {{"SUBJECT", "Only the cycles through this workspace, module or block", Count::optional}},
          .run = run_cycles};
}

}  // namespace tfreach::cli
