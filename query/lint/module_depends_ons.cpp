#include <algorithm>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {
namespace {

// A data source of a `check` block is read again at apply in any case, and nothing else can use it.
std::vector<Vertex> data_sources_in(const LabeledGraph& graph, Vertex call) {
  std::vector<Vertex> sources;
  std::vector<Vertex> checked;
  for (const Vertex vertex : graph.contents(call)) {
    if (graph.node(vertex).kind == NodeKind::data && graph.node(vertex).instances != 0) sources.push_back(vertex);
    if (graph.node(vertex).kind != NodeKind::check) continue;
    for (const LabeledEdge& edge : graph.edges(vertex)) {
      const auto is_own = [](const LintLabel& label) { return label.argument == "data"; };
      if (std::any_of(edge.labels.begin(), edge.labels.end(), is_own)) checked.push_back(edge.to);
    }
  }
  std::erase_if(sources, [&](Vertex source) { return std::count(checked.begin(), checked.end(), source) > 0; });
  return sources;
}

}  // namespace

Findings module_depends_ons(const LabeledGraph& graph) {
  Findings findings;
  for (Vertex call = 0; call < graph.size(); ++call) {
    if (graph.node(call).kind != NodeKind::module) continue;
    std::vector<DependsOn> items = graph.depends_on(call);
    std::erase_if(items, [&](const DependsOn& item) {
      return std::none_of(item.edges.begin(), item.edges.end(),
                          [&](auto* edge) { return graph.takes_time(edge->to) || graph.is_unread(edge->to); });
    });
    const std::vector<Vertex> sources = items.empty() ? std::vector<Vertex>() : data_sources_in(graph, call);
    if (sources.empty()) continue;
    ModuleDependsOn problem{graph.addresses(sources)};
    for (const DependsOn& item : items) problem.awaited.push_back(item.label->reference);
    Finding& finding = findings.emplace_back(finding_at(*items.front().label, graph.node(call).address, problem));
    for (const LabeledEdge& edge : graph.edges(call)) {
      if (edge.is_only(Purpose::depends_on)) finding.edges.push_back(graph.hop(edge));
    }
  }
  return findings;
}

}  // namespace tfreach::query
