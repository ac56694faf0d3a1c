#include <algorithm>
#include <map>

#include "query/lint/labeled_graph.hpp"
#include "query/lint/reach.hpp"

namespace tfreach::query {
namespace {

const LintLabel* reference_on(const LabeledEdge& edge) {
  const LintLabel* label = edge.find(Purpose::value);
  return label != nullptr ? label : edge.find(Purpose::incidental);
}

// Another depends_on or an incidental edge may itself be removed, so neither is relied on. A variable's edges are those
// of one call, and the next call of the module may lack them.
bool carries_value(const LabeledGraph& graph, const LabeledEdge& edge, const std::string& module) {
  if (graph.node(edge.from).kind == NodeKind::variable && graph.node(edge.from).module == module) return false;
  return edge.find(Purpose::value) != nullptr;
}

// What the item orders: for a whole module, its resources and data sources, and whatever else in it waits for some.
std::vector<Vertex> awaited_by(const LabeledGraph& graph, const DependsOn& item) {
  if (item.edges.size() == 1) return {item.edges.front()->to};
  std::vector<Vertex> inside;
  inside.reserve(item.edges.size());
  for (const LabeledEdge* edge : item.edges) inside.push_back(edge->to);
  std::vector<Vertex> awaited;
  for (const Vertex vertex : inside) {
    if (graph.node(vertex).is_resource()) {
      awaited.push_back(vertex);
    } else if (graph.node(vertex).kind == NodeKind::variable || graph.node(vertex).kind == NodeKind::module) {
      // An input can wait for something outside even if no resource inside uses it.
      const auto leads_out = [&](const LabeledEdge& edge) {
        return edge.find(Purpose::structure) == nullptr && !std::binary_search(inside.begin(), inside.end(), edge.to) &&
               (graph.takes_time(edge.to) || graph.node(edge.to).kind == NodeKind::variable);
      };
      if (std::any_of(graph.edges(vertex).begin(), graph.edges(vertex).end(), leads_out)) awaited.push_back(vertex);
    }
  }
  return awaited;
}

// What the depends_on holds back. For a call that is all that the module does or gives, and none if it reads data.
std::vector<Vertex> held_back(const LabeledGraph& graph, Vertex vertex) {
  if (graph.node(vertex).kind != NodeKind::module) return {vertex};
  std::vector<Vertex> held = graph.contents(vertex);
  for (const Vertex inner : held) {
    if (graph.node(inner).kind == NodeKind::data || !graph.node(inner).in_source) return {};
  }
  std::erase_if(held, [&](Vertex inner) {
    const auto kind = graph.node(inner).kind;
    return kind != NodeKind::resource && kind != NodeKind::ephemeral && kind != NodeKind::output;
  });
  return held;
}

// An item says nothing new if references lead from all that it holds back to all that it awaits.
struct Candidate {
  Vertex vertex = 0;
  const LintLabel* label = nullptr;
  std::optional<RedundantDependsOn> problem;  // none once the item is found to be needed
  std::vector<Vertex> held;
  std::vector<Vertex> awaited;
};

Candidate candidate_of(const LabeledGraph& graph, Vertex vertex, const DependsOn& item) {
  using ImpliedBy = RedundantDependsOn::ImpliedBy;
  const GraphNode& node = graph.node(vertex);
  const LabeledEdge& first = *item.edges.front();
  const auto is_referred_to = [](const LabeledEdge* edge) { return reference_on(*edge) != nullptr; };
  // On a data source depends_on also defers the read, which of references only one straight to a resource does.
  const bool defers = node.kind == NodeKind::data || node.kind == NodeKind::module;
  if (std::all_of(item.edges.begin(), item.edges.end(), is_referred_to) &&
      (!defers ||
       (node.kind == NodeKind::data && item.edges.size() == 1 && graph.node(first.to).kind == NodeKind::resource))) {
    return {vertex, item.label,
            RedundantDependsOn{item.label->reference, ImpliedBy::argument, reference_on(first)->argument}};
  }
  std::vector<Vertex> awaited = awaited_by(graph, item);
  const auto is_known = [&](const LabeledEdge* edge) { return graph.node(edge->to).in_source; };

  if (node.kind == NodeKind::data || awaited.empty() || graph.is_unread(first.to)) return {};
  if (item.edges.size() > 1 && !std::all_of(item.edges.begin(), item.edges.end(), is_known)) return {};
  std::vector<Vertex> held = held_back(graph, vertex);
  if (held.empty()) return {};
  const ImpliedBy implied_by = node.kind == NodeKind::module ? ImpliedBy::module_inputs : ImpliedBy::references;
  return {vertex, item.label, RedundantDependsOn{item.label->reference, implied_by}, std::move(held),
          std::move(awaited)};
}

void clear_needed(const LabeledGraph& graph, std::vector<Candidate>& candidates) {
  struct Batch {
    std::vector<ReachQuestion> questions;
    std::vector<Candidate*> about;
  };
  std::map<std::string, Batch> by_module;
  for (Candidate& candidate : candidates) {
    Batch& batch = by_module[graph.node(candidate.vertex).module];
    for (const Vertex from : candidate.held) batch.questions.push_back({from, &candidate.awaited});
    batch.about.resize(batch.questions.size(), &candidate);
  }
  for (const auto& entry : by_module) {
    const auto follow = [&](const LabeledEdge& edge) { return carries_value(graph, edge, entry.first); };
    const std::vector<bool> answers = reach_all(graph, entry.second.questions, follow);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (!answers[i]) entry.second.about[i]->problem.reset();
    }
  }
}

}  // namespace

Findings redundant_depends_ons(const LabeledGraph& graph) {
  std::vector<Candidate> candidates;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    if (graph.in_cycle(vertex)) continue;
    for (const DependsOn& item : graph.depends_on(vertex)) candidates.push_back(candidate_of(graph, vertex, item));
  }
  clear_needed(graph, candidates);
  Findings findings;
  for (const Candidate& candidate : candidates) {
    if (!candidate.problem) continue;
    const GraphNode& node = graph.node(candidate.vertex);
    const LintLabel& label = *candidate.label;
    findings.push_back(finding_at(label, node.address, *candidate.problem));
    // Without source, the name within its module is all that shows two blocks to be one.
    if (label.place.file.empty())
      findings.back().cause = node.address.substr(node.module.size()) + ' ' + label.reference;
  }
  return findings;
}

}  // namespace tfreach::query
