#include <algorithm>
#include <map>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {
namespace {

constexpr std::size_t kFewestLocals = 2;

// The routes to resources that start with several locals, by the first of them.
std::map<Vertex, std::vector<Route>> routes_through_locals(const LabeledGraph& graph, Vertex vertex) {
  const auto is_local = [&](Vertex one) { return graph.node(one).kind == NodeKind::local; };
  std::map<Vertex, std::vector<Route>> routes;
  const auto stays_in_sight = [&](const LabeledEdge& edge) {
    const bool is_own_input =
        graph.node(edge.to).kind == NodeKind::variable && graph.node(edge.to).module == graph.node(vertex).module;
    return edge.find(Purpose::value) != nullptr && !is_own_input;
  };
  for (Route& route : graph.routes_to_resources(vertex, stays_in_sight)) {
    const auto leads_to_local = [&](const LabeledEdge* edge) { return is_local(edge->to); };
    if (route.size() > kFewestLocals && std::all_of(route.begin(), route.begin() + kFewestLocals, leads_to_local)) {
      routes[route.front()->to].push_back(std::move(route));
    }
  }
  return routes;
}

Finding report_hidden(const LabeledGraph& graph, const Route& route, const std::vector<Vertex>& resources) {
  const auto first_beyond =
      std::ranges::find_if(route, [&](auto* edge) { return graph.node(edge->to).kind != NodeKind::local; });
  std::vector<std::string> references;
  for (auto edge = route.begin(); edge <= first_beyond; ++edge)
    references.push_back((*edge)->find(Purpose::value)->reference);
  const LintLabel& first = *route.front()->find(Purpose::value);
  Finding finding = finding_at(first, graph.node(route.front()->from).address,
                               HiddenDependency{first.argument, graph.addresses(resources), std::move(references)});
  finding.cause = (*first_beyond)->find(Purpose::value)->as_cause();
  finding.edges = {graph.hop(*route.front())};
  return finding;
}

}  // namespace

Findings hidden_dependencies(const LabeledGraph& graph) {
  Findings findings;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    const GraphNode& node = graph.node(vertex);
    // A module's variable stands for the call's input.
    if ((!node.is_resource() && node.kind != NodeKind::variable) || node.instances == 0 || graph.in_cycle(vertex))
      continue;
    const auto leads_to_local = [&](const LabeledEdge& edge) { return graph.node(edge.to).kind == NodeKind::local; };
    if (std::none_of(graph.edges(vertex).begin(), graph.edges(vertex).end(), leads_to_local)) continue;
    for (const auto& entry : routes_through_locals(graph, vertex)) {
      const std::vector<Route>& routes = entry.second;
      std::vector<Vertex> ends;
      ends.reserve(routes.size());
      for (const Route& route : routes) ends.push_back(route.back()->to);
      // What the block waits for in any case is no surprise.
      ends = graph.unreached(vertex, ends, [&](const LabeledEdge& edge) { return &edge != routes.front().front(); });
      if (ends.empty()) continue;
      const auto first =
          std::find_if(routes.begin(), routes.end(), [&](auto& one) { return one.back()->to == ends[0]; });
      findings.push_back(report_hidden(graph, *first, ends));
    }
  }
  return findings;
}

}  // namespace tfreach::query
