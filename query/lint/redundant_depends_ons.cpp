#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "query/lint/depends_on.hpp"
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
struct Suspect {
  Vertex vertex = 0;
  const LintLabel* label = nullptr;
  std::string reason;  // empty once it is cleared
  std::vector<Vertex> held;
  std::vector<Vertex> awaited;
};

Suspect suspect_of(const LabeledGraph& graph, Vertex vertex, const DependsOn& item) {
  const GraphNode& node = graph.node(vertex);
  const LabeledEdge& first = *item.edges.front();
  const auto is_referred_to = [](const LabeledEdge* edge) { return reference_on(*edge) != nullptr; };
  // On a data source depends_on also defers the read, which of references only one straight to a resource does.
  const bool defers = node.kind == NodeKind::data || node.kind == NodeKind::module;
  if (std::all_of(item.edges.begin(), item.edges.end(), is_referred_to) &&
      (!defers ||
       (node.kind == NodeKind::data && item.edges.size() == 1 && graph.node(first.to).kind == NodeKind::resource))) {
    return {vertex, item.label, reference_on(first)->argument + " already refers to it"};
  }
  std::vector<Vertex> awaited = awaited_by(graph, item);
  const auto is_known = [&](const LabeledEdge* edge) { return graph.node(edge->to).in_source; };

  if (node.kind == NodeKind::data || awaited.empty() || graph.is_unread(first.to)) return {};
  if (item.edges.size() > 1 && !std::all_of(item.edges.begin(), item.edges.end(), is_known)) return {};
  std::vector<Vertex> held = held_back(graph, vertex);
  if (held.empty()) return {};
  return {vertex, item.label,
          node.kind == NodeKind::module ? "everything in the module already waits for it through the inputs"
                                        : "references already lead to it",
          std::move(held), std::move(awaited)};
}

void clear_needed(const LabeledGraph& graph, std::vector<Suspect>& suspects) {
  struct Inquiry {
    std::vector<ReachQuestion> questions;
    std::vector<Suspect*> about;
  };
  std::map<std::string, Inquiry> by_module;
  for (Suspect& suspect : suspects) {
    Inquiry& inquiry = by_module[graph.node(suspect.vertex).module];
    for (const Vertex from : suspect.held) inquiry.questions.push_back({from, &suspect.awaited});
    inquiry.about.resize(inquiry.questions.size(), &suspect);
  }
  for (const auto& entry : by_module) {
    const auto follow = [&](const LabeledEdge& edge) { return carries_value(graph, edge, entry.first); };
    const std::vector<bool> answers = reach_all(graph, entry.second.questions, follow);
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (!answers[i]) entry.second.about[i]->reason.clear();
    }
  }
}

}  // namespace

Findings redundant_depends_ons(const LabeledGraph& graph) {
  std::vector<Suspect> suspects;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    if (graph.in_cycle(vertex)) continue;
    for (const DependsOn& item : depends_on_of(graph, vertex)) suspects.push_back(suspect_of(graph, vertex, item));
  }
  clear_needed(graph, suspects);
  Findings findings;
  for (const Suspect& suspect : suspects) {
    if (suspect.reason.empty()) continue;
    const GraphNode& node = graph.node(suspect.vertex);
    const LintLabel& label = *suspect.label;
    findings.push_back(finding_at(label, node.address,
                                  fmt::format("depends_on {} is redundant: {}", label.reference, suspect.reason)));
    // Without source, the name within its module is all that shows two blocks to be one.
    if (label.file.empty()) findings.back().cause = node.address.substr(node.module.size()) + ' ' + label.reference;
  }
  return findings;
}

}  // namespace tfreach::query
