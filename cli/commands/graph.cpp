#include <memory>
#include <set>

#include "cli/command.hpp"
#include "cli/graph/diagram.hpp"
#include "cli/graph/wording.hpp"
#include "query/cells.hpp"
#include "query/graph/gaps.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

using query::Direction;
using query::Drawing;
using query::Level;
using query::text_or_null;

query::DrawingOptions options_of(Invocation& invocation) {
  query::DrawingOptions options{
      .depth = invocation.number("--depth"), .all = invocation.flag("--all"), .reduce = invocation.flag("--reduce")};
  const auto level = invocation.text("--level");
  options.level = level == "module" ? Level::module : level == "workspace" ? Level::workspace : Level::resource;
  const auto direction = invocation.text("--direction");
  if (direction != "dependencies") options.directions.push_back(Direction::dependents);
  if (direction != "dependents") options.directions.push_back(Direction::dependencies);
  if (const auto text = invocation.text("SUBJECT")) {
    options.subject = query::resolve_subject(invocation.session(), *text);
  } else if (options.depth || direction) {
    throw Error("--depth and --direction count from a subject: name one, as in `tfreach graph aws_vpc.main --depth 2`");
  }
  return options;
}

query::Table nodes_of(const Drawing& drawing) {
  query::Table table{{"workspace", "address", "kind", "module", "instances", "action", "in_cycle"}};
  for (const auto& [node, in_cycle, is_subject] : drawing.boxes) {
    table.rows.push_back({node.workspace, name_of(node, false), node.kind, text_or_null(node.module), node.instances,
                          text_or_null(node.action), in_cycle});
  }
  return table;
}

query::Table edges_of(const Drawing& drawing) {
  query::Table table{{"workspace", "dependent", "dependency_workspace", "dependency", "in_cycle", "labels"}};
  for (const Drawing::Arrow& arrow : drawing.arrows) {
    const query::GraphNode& from = drawing.boxes[arrow.dependent].node;
    const query::GraphNode& to = drawing.boxes[arrow.dependency].node;
    table.rows.push_back({from.workspace, name_of(from, false), to.workspace, name_of(to, false), arrow.in_cycle,
                          to_cell(arrow.labels)});
  }
  return table;
}

Answer run_graph(Invocation& invocation) {
  const query::DrawingOptions options = options_of(invocation);
  const auto drawing = std::make_shared<const Drawing>(query::draw(invocation.session(), options));
  Answer answer;
  answer.add("nodes", nodes_of(*drawing)).add("edges", edges_of(*drawing));
  answer.renderers["text"] = answer.renderers["dot"] = [drawing] { return render_dot(*drawing); };
  answer.renderers["mermaid"] = [drawing] { return render_mermaid(*drawing); };
  std::set<std::string> workspaces;
  if (options.subject) workspaces.insert(options.subject->workspace);
  for (const Drawing::Box& box : drawing->boxes) workspaces.insert(box.node.workspace);
  const std::vector<std::string> names(workspaces.begin(), workspaces.end());
  query::Session& session = invocation.session();
  add_graph_coverage(answer, session, names,
                     limits_of_readers(query::unlinked_readers(session, names).texts("reader")));
  return answer;
}

}  // namespace

Command graph_command() {
  return {
      .name = "graph",
      .summary = "Draw the declared graph as DOT or Mermaid",
      .details =
          "Prints DOT unless --format says otherwise. An arrow points to a dependency and names the arguments that "
          "make it; a dashed one only orders. Frames are workspaces and modules, fills are planned actions, and cycles "
          "are red.",
      .examples = {"tfreach graph network | dot -Tsvg > network.svg",
                   "tfreach graph network:aws_nat_gateway.this --depth 1 --format mermaid"},
      .positionals = {{"SUBJECT", "Only this, its dependents and its dependencies", Count::optional}},
      .options = {{"--level", "LEVEL", "What the nodes are (default: resource)", {"resource", "module", "workspace"}},
                  {"--depth", "N", "Hops from the subject (default: no limit; 1 from a workspace)"},
                  {"--direction", "SIDE", "Only one side of the subject", {"dependents", "dependencies"}},
                  {"--all", "", "Also draw locals, variables, outputs, module calls, providers and checks"},
                  {"--reduce", "", "Leave out each arrow that a longer path implies"}},
      .formats = {"dot", "mermaid"},
      .run = run_graph};
}

}  // namespace tfreach::cli
