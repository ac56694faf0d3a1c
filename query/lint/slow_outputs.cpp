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

// The part of the longest chain from here that lies in the module, last built first.
std::vector<Vertex> chain_within(const LabeledGraph& graph, const Chains& chains, const LabeledEdge* edge,
                                 const std::string& call) {
  std::vector<Vertex> chain;
  for (; edge != nullptr && graph.is_inside(edge->to, call); edge = chains.next[edge->to]) {
    if (graph.is_built(edge->to)) chain.push_back(edge->to);
  }
  return chain;
}

// An output that only hands the value on is not the reader, and a depends_on asks for the wait.
bool reads_module(const LabeledGraph& graph, const LabeledEdge& edge) {
  return graph.node(edge.from).kind != NodeKind::output && edge.is_only(Purpose::value) &&
         edge.labels.front().reference.starts_with("module.");
}

void find_slow_output(const LabeledGraph& graph, const Chains& chains, const LabeledEdge& slowest, Findings& findings) {
  const LintLabel& label = slowest.labels.front();
  // A reference that selects no one output, as with a computed key, is an edge to the call and to all that it holds.
  std::vector<Hop> hops;
  std::string call = graph.node(slowest.to).module;
  for (const LabeledEdge& edge : graph.edges(slowest.from)) {
    if (!reads_module(graph, edge) || edge.labels.front().reference != label.reference) continue;
    hops.push_back(graph.hop(edge));
    if (graph.node(edge.to).kind == NodeKind::module && graph.is_inside(slowest.to, graph.node(edge.to).address) &&
        graph.node(edge.to).address.size() < call.size()) {
      call = graph.node(edge.to).address;
    }
  }
  const std::vector<Vertex> chain = chain_within(graph, chains, &slowest, call);
  // The wait is the output's doing only if without it the reader would be that much sooner.
  if (chain.size() < kShortestSlowChain || graph.saving_without(hops).dependent < kShortestSlowChain) return;
  const SlowOutput problem{label.reference, hops.size() > 1, chain.size(), graph.node(chain.back()).address,
                           graph.node(chain.front()).address};
  Finding& finding = findings.emplace_back(finding_at(label, graph.node(slowest.from).address, problem));
  if (hops.size() == 1) finding.cause = graph.node(slowest.to).address;
  finding.edges = std::move(hops);
}

}  // namespace

Findings slow_outputs(const LabeledGraph& graph) {
  const Chains chains(graph);
  Findings findings;
  for (Vertex reader = 0; reader < graph.size(); ++reader) {
    const LabeledEdge* edge = chains.next[reader];
    if (edge != nullptr && chains.awaited[reader] && reads_module(graph, *edge)) {
      find_slow_output(graph, chains, *edge, findings);
    }
  }
  return findings;
}

}  // namespace tfreach::query
