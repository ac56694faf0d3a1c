#include <fmt/core.h>

#include <algorithm>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {
namespace {

constexpr std::size_t kShortestSlowChain = 3;

// For each vertex, the longest chain of resources that must be built before it is done.
struct Chains {
  std::vector<std::size_t> length;
  std::vector<const LabeledEdge*> next;
  std::vector<bool> awaited;  // it is built, or something that is waits for it

  explicit Chains(const LabeledGraph& graph) : length(graph.size()), next(graph.size()), awaited(graph.size()) {
    for (const Vertex vertex : graph.order()) {
      for (const LabeledEdge& edge : graph.edges(vertex)) {
        if (graph.in_cycle(vertex) || length[edge.to] <= length[vertex]) continue;
        length[vertex] = length[edge.to];
        next[vertex] = &edge;
      }
      if (graph.is_built(vertex)) ++length[vertex];
    }
    for (auto vertex = graph.order().rbegin(); vertex != graph.order().rend(); ++vertex) {
      if (!awaited[*vertex] && !graph.is_built(*vertex)) continue;
      awaited[*vertex] = true;
      for (const LabeledEdge& edge : graph.edges(*vertex)) awaited[edge.to] = true;
    }
  }
};

// The part of the output's longest chain that lies in its module, last built first.
std::vector<Vertex> chain_behind(const LabeledGraph& graph, const Chains& chains, Vertex output) {
  std::vector<Vertex> chain;
  for (const LabeledEdge* edge = chains.next[output];
       edge != nullptr && graph.is_inside(edge->to, graph.node(output).module); edge = chains.next[edge->to]) {
    if (graph.is_built(edge->to)) chain.push_back(edge->to);
  }
  return chain;
}

// An output that only hands the value on is not the reader, and a depends_on asks for the wait.
bool reads_output(const LabeledGraph& graph, const LabeledEdge& edge) {
  return graph.node(edge.to).kind == "output" && graph.node(edge.from).kind != "output" && edge.is_only(Purpose::value);
}

}  // namespace

Findings slow_outputs(const LabeledGraph& graph) {
  const Chains chains(graph);
  Findings findings;
  for (Vertex reader = 0; reader < graph.size(); ++reader) {
    const LabeledEdge* edge = chains.next[reader];
    if (edge == nullptr || !chains.awaited[reader] || !reads_output(graph, *edge)) continue;
    const std::vector<Vertex> chain = chain_behind(graph, chains, edge->to);
    if (chain.size() < kShortestSlowChain) continue;
    // The wait is the output's doing only if without it the reader would be that much sooner.
    const std::vector<Hop> hops{graph.hop(*edge)};
    const Saving saving = graph.saving_without(hops);
    if (saving.dependent < kShortestSlowChain) continue;
    const LintLabel& label = edge->labels.front();
    Finding& finding = findings.emplace_back(
        finding_at(label, graph.node(reader).address,
                   fmt::format("{} makes it wait for a chain of {} resources, from {} to {}", label.reference,
                               chain.size(), graph.node(chain.back()).address, graph.node(chain.front()).address)));
    finding.cause = graph.node(edge->to).address;
    finding.edges = hops;
  }
  return findings;
}

}  // namespace tfreach::query
