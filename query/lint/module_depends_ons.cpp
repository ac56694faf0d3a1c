#include <fmt/core.h>

#include <algorithm>

#include "query/lint/depends_on.hpp"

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
    std::vector<DependsOn> items = depends_on_of(graph, call);
    std::erase_if(items, [&](const DependsOn& item) {
      return std::none_of(item.edges.begin(), item.edges.end(),
                          [&](auto* edge) { return graph.takes_time(edge->to) || graph.is_unread(edge->to); });
    });
    const std::vector<Vertex> sources = items.empty() ? std::vector<Vertex>() : data_sources_in(graph, call);
    if (sources.empty()) continue;
    std::string awaited;
    for (const DependsOn& item : items) awaited += (awaited.empty() ? "" : " or ") + item.label->reference;
    Finding& finding = findings.emplace_back(finding_at(
        *items.front().label, graph.node(call).address,
        fmt::format("its depends_on defers {} until apply whenever {} has a change pending, which can replace what "
                    "reads {}. Pass a value as an input instead",
                    list_addresses(graph, sources), awaited, sources.size() == 1 ? "it" : "them")));
    for (const LabeledEdge& edge : graph.edges(call)) {
      if (edge.is_only(Purpose::depends_on)) finding.edges.push_back(graph.hop(edge));
    }
  }
  return findings;
}

}  // namespace tfreach::query
