#include "ingest/analysis/flow/candidates.hpp"

#include <algorithm>
#include <set>
#include <tuple>

namespace tfreach::ingest {
namespace {

bool holds_values(NodeKind kind) { return kind == NodeKind::resource || kind == NodeKind::data; }

// `t.n["1"]` can address `t.n[1]`.
bool is_same_key(const InstanceKey& written, const InstanceKey& key) {
  const auto text = [](const InstanceKey& either) {
    const auto* index = std::get_if<std::int64_t>(&either);
    return index != nullptr ? InstanceKey(std::to_string(*index)) : either;
  };
  return !has_key(written) || written == key || text(written) == text(key);
}

Digraph value_edges(const Workspace& workspace, Digraph graph) {
  for (auto& dependencies : graph) {
    std::erase_if(dependencies, [&](Vertex node) {
      const NodeKind kind = workspace.address(NodeId(node)).kind;
      return kind == NodeKind::module || kind == NodeKind::provider;
    });
  }
  return graph;
}

std::vector<bool> passes_values_on(const Workspace& workspace) {
  std::vector<bool> passes;
  passes.reserve(workspace.blocks.size());
  for (const Block& block : workspace.blocks) passes.push_back(!holds_values(block.address.kind));
  return passes;
}

bool graphs_locals(const Workspace& workspace, const std::vector<Edge>& edges) {
  return std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
    return workspace.address(edge.dependent).kind == NodeKind::local && edge.labels.front().origin == Origin::dot;
  });
}

Candidates sorted(Candidates candidates) {
  std::sort(candidates.search_from.begin(), candidates.search_from.end());
  candidates.search_from.erase(std::unique(candidates.search_from.begin(), candidates.search_from.end()),
                               candidates.search_from.end());
  std::stable_sort(candidates.all.begin(), candidates.all.end(),
                   [](const Candidate& a, const Candidate& b) { return a.node < b.node; });
  return candidates;
}

}  // namespace

bool Candidate::admits(const Address& instance) const {
  for (std::size_t step = 0; step < std::min(module.size(), instance.module.size()); ++step) {
    if (module[step].name != instance.module[step].name) break;
    if (!is_same_key(module[step].key, instance.module[step].key)) return false;
  }
  return is_same_key(key, instance.key);
}

Trace CandidateTraces::of(const Candidate& candidate, const InstanceKey& own_key) {
  const auto [entry, added] =
      known_.try_emplace({candidate.node, candidate.module, candidate.key, candidate.attribute});
  auto& [by_key, all] = entry->second;
  if (added) {
    std::vector<Trace> traces;
    const auto nearby = workspace_.instances_of(candidate.node, candidate.module);
    for (const InstanceId instance : nearby.empty() ? workspace_.instances_of(candidate.node) : nearby) {
      const Address& address = workspace_.instances[instance].address;
      if (candidate.admits(address))
        by_key[address.key] |= traces.emplace_back(arena_.attribute(instance, candidate.attribute));
    }
    all = Trace::join(traces);
  }
  const auto paired = has_key(own_key) ? by_key.find(own_key) : by_key.end();
  return paired != by_key.end() ? paired->second : all;
}

CandidateFinder::CandidateFinder(const Workspace& workspace, const DeclaredGraph& graph)
    : workspace_(workspace),
      graph_(graph),
      values_(value_edges(workspace, graph.digraph())),
      through_(values_, passes_values_on(workspace)),
      graphs_locals_(graphs_locals(workspace, graph.edges())) {}

Candidates CandidateFinder::of_argument(NodeId block, const ModulePath& module_instance,
                                        const BlockArgument& argument) {
  push_argument(block, module_instance, argument, Route::direct);
  Candidates candidates = follow_pending(block);
  if (!candidates.search_from.empty() && !graphs_locals_) candidates.search_from = {block};
  return candidates;
}

Candidates CandidateFinder::of_order_edges(NodeId block, const ModulePath& module_instance) {
  for (const Edge* edge : graph_.edges(block)) {
    if (edge->labels.front().kind == LabelKind::order) push_node(edge->dependency, module_instance);
  }
  push_for_each(block, module_instance);
  Candidates candidates = follow_pending(block);
  candidates.search_from = {block};
  return candidates;
}

Candidates CandidateFinder::follow_pending(NodeId block) {
  Candidates candidates;
  block_ = block;
  std::set<std::tuple<const Reference*, NodeId, ModulePath>> seen;
  while (!pending_.empty()) {
    const Step step = std::move(pending_.back());
    pending_.pop_back();
    if (!seen.emplace(step.reference, step.node, step.module).second) continue;
    if (step.reference != nullptr) {
      follow(step, candidates);
    } else {
      follow_node(step.node, step.module, candidates);
    }
  }
  return sorted(std::move(candidates));
}

void CandidateFinder::push_argument(NodeId block, const ModulePath& module, const BlockArgument& argument,
                                    Route route) {
  const bool picks = argument.references.size() > 1 || argument.uses_key || argument.uses_each_value;
  if (route != Route::direct && picks) route = Route::selected;
  for (const Reference& reference : argument.references) pending_.push_back({&reference, module, route});
  if (argument.uses_each_value) push_for_each(block, module);
}

void CandidateFinder::push_for_each(NodeId block, const ModulePath& module) {
  const BlockArgument* for_each = workspace_.argument(block, "for_each");
  if (for_each == nullptr) return;
  for (const Reference& reference : for_each->references) pending_.push_back({&reference, module, Route::selected});
}

// The graph has no keys. The node gets those of `module` for as many calls as the two paths have in common.
void CandidateFinder::push_node(NodeId node, const ModulePath& module) {
  ModulePath inner = workspace_.address(node).module;
  for (std::size_t step = 0; step < std::min(inner.size(), module.size()) && inner[step].name == module[step].name;
       ++step)
    inner[step].key = module[step].key;
  pending_.push_back({nullptr, std::move(inner), Route::selected, node});
}

void CandidateFinder::follow(const Step& step, Candidates& candidates) {
  const Reference& reference = *step.reference;
  const auto node = workspace_.find_node(address_in(without_keys(step.module), reference.subject));
  if (!node) return;
  const NodeKind kind = reference.subject.kind;
  if (holds_values(kind)) {
    candidates.all.push_back({*node, step.module, reference.subject.key, to_string(reference.rest), step.route});
  } else if (kind == NodeKind::module) {
    follow_output(step, *node, candidates);
  } else if (kind != NodeKind::variable) {
    follow_value(*node, step.module, Route::selected, candidates);
  } else {
    follow_variable(reference.subject.name, step.module,
                    std::max(step.route, reference.rest.empty() ? Route::sole : Route::selected));
  }
}

// The graph knows only blocks. Where it leads to a variable or an output, the references resume, and name attributes.
void CandidateFinder::follow_node(NodeId node, const ModulePath& module, Candidates& candidates) {
  const Address& address = workspace_.address(node);
  if (holds_values(address.kind)) {
    candidates.all.push_back({node, module});
  } else if (address.kind == NodeKind::variable) {
    if (!follow_variable(address.name, module, Route::selected)) follow_graph(node, module, candidates);
  } else if (address.kind != NodeKind::module && address.kind != NodeKind::provider) {
    follow_value(node, module, Route::selected, candidates);
  }
}

// Returns whether the configuration says what the variable is given.
bool CandidateFinder::follow_variable(const std::string& name, const ModulePath& module, Route route) {
  if (module.empty()) return true;
  const auto call = workspace_.find_node(without_keys(call_of_module(module)));
  const BlockArgument* input = call ? workspace_.argument(*call, name) : nullptr;
  if (input != nullptr) push_argument(*call, {module.begin(), module.end() - 1}, *input, route);
  return call && workspace_.declaration(*call) != nullptr;
}

void CandidateFinder::follow_output(const Step& step, NodeId call, Candidates& candidates) {
  const Reference& reference = *step.reference;
  ModulePath inner = step.module;
  inner.push_back({reference.subject.name, reference.subject.key});
  const auto* name = reference.rest.empty() ? nullptr : std::get_if<std::string>(&reference.rest.front());
  if (name != nullptr) {
    const auto output = workspace_.find_node({without_keys(inner), NodeKind::output, "", *name});
    if (output)
      follow_value(*output, inner, std::max(step.route, reference.rest.size() == 1 ? Route::sole : Route::selected),
                   candidates);
    return;
  }
  const auto& modules = workspace_.configuration.modules;
  const auto& children = modules[workspace_.blocks[call].module].children;
  const auto child = children.find(reference.subject.name);
  if (child == children.end()) {
    candidates.search_from.push_back(block_);
    return;
  }
  for (const Declaration& declaration : modules[child->second].declarations) {
    if (declaration.address.kind != NodeKind::output) continue;
    const auto output = workspace_.find_node(address_in(modules[child->second].path, declaration.address));
    if (output) follow_value(*output, inner, Route::selected, candidates);
  }
}

void CandidateFinder::follow_value(NodeId node, const ModulePath& module, Route route, Candidates& candidates) {
  const BlockArgument* value = workspace_.argument(node, "value");
  if (value != nullptr) return push_argument(node, module, *value, route);
  if (workspace_.declaration(node) == nullptr || workspace_.address(node).kind == NodeKind::ephemeral)
    follow_graph(node, module, candidates);
}

void CandidateFinder::follow_graph(NodeId node, const ModulePath& module, Candidates& candidates) {
  candidates.search_from.push_back(node);
  if (!graphs_locals_ && workspace_.address(node).kind == NodeKind::local) candidates.unseen_locals.push_back(node);
  // Each reader of a long chain of locals would walk all of it. So far down a chain, go straight to the resources at
  // its end, which `through_` remembers.
  constexpr std::size_t kMaxLocals = 64;
  const bool is_far = candidates.search_from.size() > kMaxLocals;
  for (const Vertex next : is_far ? through_.successors(node) : values_[node]) push_node(NodeId(next), module);
}

}  // namespace tfreach::ingest
