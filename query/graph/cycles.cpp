#include "query/graph/cycles.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "query/graph/annotation.hpp"
#include "query/graph/cycle_members.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// A data source's tags are what it searches by.
bool only_annotates(const HopLabel& label, const GraphNode& dependent) {
  return dependent.kind != NodeKind::data && (annotation_in(label.argument, dependent.address) != Annotation::none ||
                                              root_of(label.argument) == "annotations");
}

Effort effort_of(const HopLabel& label, const GraphNode& dependent) {
  if (label.kind == LabelKind::depends_on) return Effort::depends_on;
  if (label.kind == LabelKind::condition) return Effort::condition;
  if (label.kind == LabelKind::trigger || label.kind == LabelKind::provisioner) return Effort::trigger;
  if (label.kind == LabelKind::count || label.kind == LabelKind::for_each) return Effort::expansion;
  if (label.kind != LabelKind::reference) return Effort::impossible;
  return only_annotates(label, dependent) ? Effort::annotation : Effort::argument;
}

bool is_acyclic_without(Digraph graph, Vertex from, Vertex to) {
  std::erase(graph[from], to);
  const std::vector<int> cycles = number_cycles(graph);
  return std::all_of(cycles.begin(), cycles.end(), [](int cycle) { return cycle == 0; });
}

std::optional<Cut> easiest_cut(const Cycle& cycle) {
  // Among equals, a resource's own argument is easier to change than a local or an output that others may read.
  using Rank = std::tuple<Effort, bool, std::size_t, std::size_t>;
  Rank best{Effort::impossible, false, 0, 0};
  for (std::size_t hop = 0; hop < cycle.loop.size(); ++hop) {
    const GraphNode& dependent = cycle.members.nodes[cycle.loop[hop]];
    Effort effort = Effort::depends_on;
    for (const HopLabel& label : cycle.labels[hop]) effort = std::max(effort, effort_of(label, dependent));
    best = std::min(best, {effort, !dependent.is_resource(), cycle.labels[hop].size(), hop});
  }
  const auto [effort, shared, references, hop] = best;
  if (effort == Effort::impossible) return std::nullopt;
  const Vertex next = cycle.loop[(hop + 1) % cycle.loop.size()];
  return Cut{hop, effort, is_acyclic_without(cycle.members.edges, cycle.loop[hop], next)};
}

std::vector<Cycle> split_cycles(const NodeGraph& graph) {
  const std::vector<int> numbers = number_cycles(graph.edges);
  std::vector<std::vector<Vertex>> members;
  for (Vertex vertex = 0; vertex < numbers.size(); ++vertex) {
    if (numbers[vertex] == 0) continue;
    members.resize(std::max<std::size_t>(members.size(), numbers[vertex]));
    members[numbers[vertex] - 1].push_back(vertex);
  }
  std::vector<Cycle> cycles;
  cycles.reserve(members.size());
  for (const std::vector<Vertex>& vertices : members) cycles.push_back({subgraph(graph, vertices)});
  return cycles;
}

// A shortest loop that leaves its workspace. Empty if the members are all of one.
std::vector<Vertex> shortest_crossing_loop(const NodeGraph& graph) {
  std::vector<Vertex> best;
  for (Vertex from = 0; from < graph.nodes.size(); ++from) {
    for (const Vertex to : graph.edges[from]) {
      if (graph.nodes[from].workspace == graph.nodes[to].workspace) continue;
      std::vector<Vertex> loop = shortest_path(graph.edges, to, from);
      if (best.empty() || loop.size() < best.size()) best = std::move(loop);
    }
  }
  return best;
}

void start_at_first_resource(Cycle& cycle) {
  const auto rank = [&](Vertex vertex) { return std::pair(!cycle.members.nodes[vertex].is_resource(), vertex); };
  const auto first =
      std::min_element(cycle.loop.begin(), cycle.loop.end(), [&](Vertex a, Vertex b) { return rank(a) < rank(b); });
  std::rotate(cycle.loop.begin(), first, cycle.loop.end());
}

void explain(Session& session, std::vector<Cycle>& cycles) {
  std::vector<Hop> hops;
  for (Cycle& cycle : cycles) {
    start_at_first_resource(cycle);
    const auto id = [&](std::size_t at) { return cycle.members.nodes[cycle.loop[at % cycle.loop.size()]].id; };
    for (std::size_t at = 0; at < cycle.loop.size(); ++at) hops.push_back({id(at), id(at + 1)});
  }
  std::vector<HopLabels> labels = labels_of(session, hops);
  auto next = labels.begin();
  for (Cycle& cycle : cycles) {
    while (cycle.labels.size() < cycle.loop.size()) cycle.labels.push_back(std::move(*next++));
    cycle.cut = easiest_cut(cycle);
  }
}

std::vector<Cycle> cycles_inside_workspaces(Session& session, const Cell& workspace) {
  NodeGraph graph =
      load_graph(session, session.ask(embedded::cycle_members_sql, {{"workspace", workspace}}).integers("id"));
  for (Vertex from = 0; from < graph.nodes.size(); ++from) {
    std::erase_if(graph.edges[from],
                  [&](Vertex to) { return graph.nodes[to].workspace != graph.nodes[from].workspace; });
  }
  std::vector<Cycle> cycles = split_cycles(graph);
  for (Cycle& cycle : cycles) cycle.loop = shortest_cycle(cycle.members.edges);
  return cycles;
}

bool has_workspace(const Cycle& cycle, const std::string& name) {
  const std::vector<std::string> names = cycle.members.workspaces();
  return std::find(names.begin(), names.end(), name) != names.end();
}

void keep_cycles_through(Cycles& cycles, const Subject& subject) {
  const std::unordered_set<std::int64_t> nodes(subject.nodes.begin(), subject.nodes.end());
  std::erase_if(cycles.blocks, [&](const Cycle& cycle) {
    return std::none_of(cycle.members.nodes.begin(), cycle.members.nodes.end(),
                        [&](const GraphNode& node) { return nodes.contains(node.id); });
  });
  if (subject.kind != Subject::Kind::workspace) cycles.workspaces.clear();
}

}  // namespace

Cycles find_cycles(Session& session, const std::optional<Subject>& subject) {
  Cycles found{cycles_inside_workspaces(session, subject ? Cell(subject->workspace_id) : Cell()),
               split_cycles(load_workspace_graph(session).graph)};
  if (subject)
    std::erase_if(found.workspaces, [&](const Cycle& group) { return !has_workspace(group, subject->workspace); });
  // Blocks can form a cycle across workspaces only where the workspaces themselves do.
  for (Cycle& group : found.workspaces) {
    group.loop = shortest_cycle(group.members.edges);
    start_at_first_resource(group);
    for (Cycle& cycle : split_cycles(load_workspaces(session, group.members.workspaces()))) {
      cycle.loop = shortest_crossing_loop(cycle.members);
      if (!cycle.loop.empty()) found.blocks.push_back(std::move(cycle));
    }
  }
  if (subject) keep_cycles_through(found, *subject);
  explain(session, found.blocks);
  found.gaps = gaps_with_links(session, workspaces_of(subject));
  found.at_apply = find_apply_loops(session, subject);
  append(found.gaps.all, apply_order_gaps(session, workspaces_of(subject)));
  return found;
}

}  // namespace tfreach::query
