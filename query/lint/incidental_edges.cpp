#include <algorithm>
#include <map>

#include "query/graph/annotation.hpp"
#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {
namespace {

bool is_incidental(const LabeledEdge& edge) { return edge.is_only(Purpose::incidental); }

// Nothing that is built waits for a check or a root output, and a validation is a part of its variable's contract.
bool holds_up_work(const LabeledGraph& graph, Vertex vertex) {
  const GraphNode& node = graph.node(vertex);
  if (node.kind == NodeKind::output) return !node.module.empty();
  return node.kind == NodeKind::module || (node.is_resource() && node.instances != 0);
}

// Where the value is chosen: the outermost module input that it comes through, or else the block itself.
const LintLabel& label_to_change(const LabeledGraph& graph, const Route& route) {
  const auto input = std::find_if(route.rbegin(), route.rend(), [&](const LabeledEdge* edge) {
    return graph.node(edge->from).kind == NodeKind::variable && edge->find(Purpose::value) != nullptr;
  });
  return input == route.rend() ? route.front()->labels.front() : *(*input)->find(Purpose::value);
}

Finding report_incidental(const LabeledGraph& graph, const Route& route, const std::vector<Vertex>& resources) {
  const LintLabel& label = route.front()->labels.front();
  const std::string& address = graph.node(route.front()->from).address;
  IncidentalEdge problem{graph.addresses(resources), label.kind, label.argument, annotation_in(label.argument, address),
                         label.argument.find("postcondition") != std::string::npos};
  if (route.size() > 1) problem.by_way_of = label.reference;
  Finding finding = finding_at(label_to_change(graph, route), address, std::move(problem));
  // One reference in a local of common tags is one mistake, however many blocks take them.
  const auto last_own = std::find_if(route.begin(), route.end(), [&](const LabeledEdge* edge) {
    return graph.node(edge->to).kind != NodeKind::local && graph.node(edge->to).kind != NodeKind::variable;
  });
  finding.cause = std::string(enum_name(label.kind)) + ' ' + (*last_own)->labels.front().as_cause();
  return finding;
}

void find_incidental(const LabeledGraph& graph, Vertex vertex, Findings& findings) {
  const std::vector<Route> routes = graph.routes_to_resources(vertex, [&](const LabeledEdge& edge) {
    return edge.from == vertex ? is_incidental(edge) : graph.node(edge.to).kind != NodeKind::provider;
  });
  std::vector<Vertex> ends;
  ends.reserve(routes.size());
  for (const Route& route : routes) ends.push_back(route.back()->to);
  std::vector<Vertex> unmeant = graph.unreached(
      vertex, ends, [&](const LabeledEdge& edge) { return edge.from != vertex || !is_incidental(edge); });
  std::sort(unmeant.begin(), unmeant.end());

  // A reference to a whole module is many edges, and one finding.
  std::map<std::string, std::vector<const Route*>> by_reference;
  for (const Route& route : routes) {
    if (!std::binary_search(unmeant.begin(), unmeant.end(), route.back()->to)) continue;
    by_reference[route.front()->labels.front().reference].push_back(&route);
  }
  for (const auto& [reference, group] : by_reference) {
    std::vector<Vertex> resources;
    for (const Route* route : group) resources.push_back(route->back()->to);
    Finding& finding = findings.emplace_back(report_incidental(graph, *group.front(), resources));
    for (const LabeledEdge& edge : graph.edges(vertex)) {
      if (is_incidental(edge) && edge.labels.front().reference == reference) finding.edges.push_back(graph.hop(edge));
    }
  }
}

}  // namespace

Findings incidental_edges(const LabeledGraph& graph) {
  Findings findings;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    if (holds_up_work(graph, vertex) && !graph.in_cycle(vertex)) find_incidental(graph, vertex, findings);
  }
  return findings;
}

}  // namespace tfreach::query
