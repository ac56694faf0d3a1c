#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/graph/diagram.hpp"
#include "cli/graph/wording.hpp"
#include "query/cells.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

using query::Direction;
using query::Drawing;
using query::Level;
using query::text_or_null;

query::DrawingRequest drawing_request(Invocation& invocation) {
  query::DrawingRequest request{
      .depth = invocation.number("--depth"), .all = invocation.flag("--all"), .reduce = invocation.flag("--reduce")};
  request.level = parse_enum<Level>(invocation.text("--level").value_or("")).value_or(Level::resource);
  const auto direction = parse_enum<Direction>(invocation.text("--direction").value_or(""));
  if (direction != Direction::dependencies) request.directions.push_back(Direction::dependents);
  if (direction != Direction::dependents) request.directions.push_back(Direction::dependencies);
  if (const auto text = invocation.text("SUBJECT")) {
    request.subject = query::resolve_subject(invocation.session(), *text);
  } else if (request.depth || direction) {
    throw Error(ErrorCode::usage,
                "--depth and --direction count from a subject: name one, as in `tfreach graph aws_vpc.main --depth 2`");
  }
  return request;
}

query::Table nodes_of(const Drawing& drawing) {
  query::Table table{{"workspace", "address", "kind", "module", "instances", "action", "in_cycle"}};
  for (const auto& [node, in_cycle, is_subject] : drawing.boxes) {
    table.rows.push_back({node.workspace, name_of(node, false), node.kind ? enum_name(*node.kind) : "workspace",
                          text_or_null(node.module), node.instances, node.action, in_cycle});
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
  const query::DrawingRequest request = drawing_request(invocation);
  const auto drawing = std::make_shared<const Drawing>(query::draw(invocation.session(), request));
  Answer answer;
  answer.add("nodes", nodes_of(*drawing)).add("edges", edges_of(*drawing));
  answer.renderers["text"] = answer.renderers["dot"] = [drawing] { return render_dot(*drawing); };
  answer.renderers["mermaid"] = [drawing] { return render_mermaid(*drawing); };
  add_coverage(answer, invocation.session(), drawing->gaps.workspaces, drawing->gaps.all);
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
