#include <algorithm>
#include <tuple>

#include "ingest/analysis/validation/checks.hpp"

namespace tfreach::ingest::validation {
namespace {

constexpr std::size_t kMaxCycles = 20;
constexpr std::size_t kMaxNamedInCycle = 12;

std::string spell_loop(const Workspace& workspace, const Edge& edge, const Digraph& graph) {
  const std::vector<Vertex> back = edge.dependent == edge.dependency
                                       ? std::vector<Vertex>{edge.dependent}
                                       : shortest_path(graph, edge.dependency, edge.dependent);
  std::string text = to_string(workspace.address(edge.dependent));
  for (std::size_t at = 0; at < back.size(); ++at) {
    if (at < kMaxNamedInCycle || at + 1 == back.size()) {
      text += " -> " + to_string(workspace.address(NodeId(back[at])));
    } else if (at == kMaxNamedInCycle) {
      text += " -> ...";
    }
  }
  return text;
}

}  // namespace

void check_cycles(Checked& tree, const Workspace* base, const DeclaredGraph* of_base) {
  const std::vector<int> cycles = number_cycles(tree.graph.digraph());
  if (std::ranges::all_of(cycles, [](int cycle) { return cycle == 0; })) return;
  const std::vector<int> former_cycles = base != nullptr ? number_cycles(of_base->digraph()) : std::vector<int>();
  const auto in_base = [&](NodeId node) {
    return base != nullptr ? base->find_node(tree.workspace.address(node)) : std::nullopt;
  };
  // The edge to blame is one that the edit adds, and that stands for an argument.
  const auto blame = [&](const Edge& edge) {
    const auto from = in_base(edge.dependent);
    const auto to = in_base(edge.dependency);
    const bool is_new = !from || !to || std::ranges::count(of_base->digraph()[*from], Vertex{*to}) == 0;
    return std::tuple(is_new, !edge.labels.front().reference.empty(), from.has_value());
  };
  std::map<int, const Edge*> closing;
  std::set<int> as_before;
  for (const Edge& edge : tree.graph.edges()) {
    const int cycle = cycles[edge.dependent];
    if (cycle == 0 || cycles[edge.dependency] != cycle) continue;
    if (const auto former = in_base(edge.dependent); former && former_cycles[*former] != 0) as_before.insert(cycle);
    const Edge*& chosen = closing[cycle];
    if (chosen == nullptr || blame(edge) > blame(*chosen)) chosen = &edge;
  }
  std::size_t listed = 0;
  for (const auto& [cycle, edge] : closing) {
    if (as_before.contains(cycle) || ++listed > kMaxCycles) continue;
    tree.fail(to_string(tree.workspace.address(edge->dependent)), FailureReason::cycle, edge->labels.front().place,
              spell_loop(tree.workspace, *edge, tree.graph.digraph()));
  }
}

}  // namespace tfreach::ingest::validation
