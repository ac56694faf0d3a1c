#include "cli/graph/walk_command.hpp"

#include <fmt/core.h>

#include <set>
#include <unordered_map>

#include "cli/coverage.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "cli/tree.hpp"

namespace tfreach::cli {
namespace {

using query::Direction;
using query::ReachedNode;

std::string nothing_found(const query::Subject& subject, const query::WalkOptions& options, GapCount gaps) {
  const std::string name = printable(to_string(subject));
  const char* what = options.all ? "nothing" : "no resource or data source";
  if (options.direction == Direction::dependents) {
    return gaps.unless_any(fmt::format("In this store, {} depends on {}.", what, name), "what depends on " + name);
  }
  return gaps.unless_any(fmt::format("In this store, {} depends on {}.", name, what),
                         fmt::format("what {} depends on", name));
}

std::string render_walk(const query::Subject& subject, const query::WalkOptions& options, const query::Walk& walk,
                        GapCount gaps) {
  if (walk.nodes.empty()) return nothing_found(subject, options, gaps);
  std::vector<TreeLine> lines{{.text = paint(Style::bold, printable(to_string(subject)))}};
  std::unordered_map<std::int64_t, std::size_t> line_of;
  std::set<std::string> workspaces;
  if (subject.nodes.size() == 1) line_of.emplace(subject.nodes.front(), 0);
  auto labels = walk.labels.begin();
  for (const ReachedNode& node : walk.nodes) {
    // The parts of a module or a workspace are shown where a branch starts at them.
    const auto [via, is_part] = line_of.try_emplace(node.via_id, lines.size());
    const std::size_t parent = via->second;
    if (is_part) lines.push_back({0, paint(Style::bold, printable(node.via))});
    workspaces.insert(node.workspace);
    const std::string prefix =
        node.workspace == subject.workspace ? "" : paint(Style::cyan, printable(node.workspace) + ':');
    line_of.emplace(node.id, lines.size());
    lines.push_back(
        {parent, prefix + printable(node.address), paint(Style::dim, describe(*labels++)), std::to_string(node.depth)});
  }
  const std::size_t count = walk.nodes.size();
  const char* one = options.direction == Direction::dependents ? "dependent" : "dependency";
  return render_tree(lines) + fmt::format("\n{} {} in {}, to depth {}.\n", count,
                                          count == 1 ? one : enum_name(options.direction),
                                          counted(workspaces.size(), "workspace"), walk.nodes.back().depth);
}

query::Table nodes_of(const query::Walk& walk) {
  query::Table table{{"workspace", "address", "kind", "depth", "via", "via_workspace", "labels"}};
  for (const ReachedNode& node : walk.nodes) {
    table.rows.push_back({node.workspace, node.address, node.kind, node.depth, node.via, node.via_workspace,
                          to_cell(walk.labels[table.size()])});
  }
  return table;
}

}  // namespace

std::vector<Option> walk_options() {
  return {{"--depth", "N", "Stop after N hops between listed nodes"},
          {"--all", "", "Also list locals, variables, outputs, module calls, providers and checks"}};
}

Answer answer_walk(Invocation& invocation, Direction direction) {
  const query::WalkOptions options{direction, invocation.flag("--all"), invocation.number("--depth", 1)};
  query::Session& session = invocation.session();
  const query::Subject subject = query::resolve_subject(session, *invocation.text("SUBJECT"));
  query::Walk walk = query::walk(session, subject, options);

  Answer answer;
  answer.add("subject", to_string(subject));
  if (invocation.format() != "text") answer.add("nodes", nodes_of(walk));
  const GapCount gaps = add_coverage(answer, session, walk.gaps.workspaces, walk.gaps.all);
  answer.renderers["text"] = [subject, options, gaps, walk = std::move(walk)] {
    return render_walk(subject, options, walk, gaps);
  };
  return answer;
}

}  // namespace tfreach::cli
