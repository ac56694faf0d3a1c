#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "query/graph/wave_savings.hpp"
#include "query/lint/finding.hpp"

namespace tfreach::query {

// Why an edge's label is there.
enum class Purpose {
  value,       // a reference whose value is used
  incidental,  // a reference in a tag, a description, a condition, or a count or for_each that only counts
  depends_on,
  structure,  // a module's call, a provider, or an order that no source explains
  assumed,    // an output of a module that was not read may wait for any of its inputs
};

struct LintLabel : Label {
  Purpose purpose = Purpose::value;

  // The same for all labels that one written reference gives. Empty without source.
  std::string as_cause() const;
};

struct LabeledEdge {
  Vertex from = 0;
  Vertex to = 0;
  std::vector<LintLabel> labels;

  const LintLabel* find(Purpose purpose) const;
  bool is_only(Purpose purpose) const;
};

// One item of a `depends_on` list. One that names a module is an edge to its call and to each thing inside.
struct DependsOn {
  const LintLabel* label = nullptr;
  std::vector<const LabeledEdge*> edges;
};

using Route = std::vector<const LabeledEdge*>;
using EdgeTest = std::function<bool(const LabeledEdge&)>;

// One workspace's declared graph with its labels, as the rules of `lint` read it.
class LabeledGraph {
 public:
  LabeledGraph(Session& session, const std::string& workspace);

  Vertex size() const { return static_cast<Vertex>(edges_.size()); }
  const GraphNode& node(Vertex vertex) const { return savings_.graph().nodes[vertex]; }
  const std::vector<LabeledEdge>& edges(Vertex vertex) const { return edges_[vertex]; }
  std::vector<DependsOn> depends_on(Vertex vertex) const;
  std::vector<std::string> addresses(const std::vector<Vertex>& vertices) const;

  // Every vertex, each after all that it depends on.
  const std::vector<Vertex>& order() const { return order_; }
  // No edge leads to a higher one.
  Vertex rank(Vertex vertex) const { return rank_[vertex]; }
  // No wave can be told for these, so the rules leave them to `cycles`.
  bool in_cycle(Vertex vertex) const { return cycles_[vertex] != 0; }
  // A managed resource, unless a plan shows that it has no instances.
  bool is_built(Vertex vertex) const { return node(vertex).kind == NodeKind::resource && node(vertex).instances != 0; }
  // Whether it is, or waits for, something that is built.
  bool takes_time(Vertex vertex) const { return takes_time_[vertex]; }

  // Whether it is a module call of whose contents nothing is known.
  bool is_unread(Vertex call) const;
  // What a module call holds, at any depth.
  std::vector<Vertex> contents(Vertex call) const;
  bool is_inside(Vertex vertex, const std::string& call) const;

  // Those of the `targets` that `from` does not reach over the edges that pass the test.
  std::vector<Vertex> unreached(Vertex from, std::vector<Vertex> targets, const EdgeTest& follow) const;

  // A shortest route to each managed resource that `from` waits for with no other between, over edges that pass.
  std::vector<Route> routes_to_resources(Vertex from, const EdgeTest& follow) const;

  Hop hop(const LabeledEdge& edge) const { return {node(edge.from).id, node(edge.to).id}; }
  Saving saving_without(const std::vector<Hop>& hops) const { return savings_.without(hops); }

 private:
  void load_labels(Session& session, const std::string& workspace);
  void assume_unread_modules();

  WaveSavings savings_;
  std::vector<std::vector<LabeledEdge>> edges_;  // by dependent, in the order of the dependencies' addresses
  std::vector<Vertex> rank_;
  std::vector<Vertex> order_;
  std::vector<int> cycles_;
  std::vector<bool> takes_time_;
  Digraph children_;  // by module call
};

// A finding at the label's place, whose cause is what is written there.
Finding finding_at(const LintLabel& label, std::string address, Problem problem);

// The rules that read it. Each is in the file of its name.
Findings hidden_dependencies(const LabeledGraph& graph);
Findings incidental_edges(const LabeledGraph& graph);
Findings module_depends_ons(const LabeledGraph& graph);
Findings redundant_depends_ons(const LabeledGraph& graph);
Findings slow_outputs(const LabeledGraph& graph);

}  // namespace tfreach::query
