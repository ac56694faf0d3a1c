#include "ingest/analysis/flow/blocks.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/graph/nodes.hpp"

namespace tfreach::ingest {
namespace {

bool is_wanted(const Instance& instance) {
  const bool leaves =
      instance.actions.size() == 1 && (instance.actions[0] == "delete" || instance.actions[0] == "forget");
  return instance.deposed.empty() && !leaves;
}

}  // namespace

Blocks::Blocks(const Draft& draft)
    : draft_(draft), blocks_(draft.snapshot.nodes.size()), graph_(digraph_of(draft.snapshot)), order_(blocks_.size()) {
  const std::vector<Module>& modules = draft.configuration.modules;
  for (std::size_t module = 0; module < modules.size(); ++module) {
    for (const Declaration& declaration : modules[module].declarations) {
      const auto node = draft.find_node(address_in(modules[module].path, declaration.address));
      if (node) blocks_[*node] = {.declaration = &declaration, .module = module};
    }
  }
  const std::vector<Instance>& all = draft.snapshot.instances;
  for (InstanceId instance = 0; instance < all.size(); ++instance) {
    if (is_wanted(all[instance])) blocks_[all[instance].node].instances.push_back(instance);
  }
  for (Block& block : blocks_) {
    std::sort(block.instances.begin(), block.instances.end(),
              [&](InstanceId a, InstanceId b) { return all[a].address < all[b].address; });
  }
  for (const Edge& edge : draft.snapshot.edges) {
    blocks_[edge.dependent].edges.push_back(&edge);
    blocks_[edge.dependency].has_dependents = true;
  }
  const Components components = strong_components(graph_);
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(),
                   [&](NodeId a, NodeId b) { return components.of[a] < components.of[b]; });
  for (NodeId node = 0; node < blocks_.size(); ++node) blocks_[node].rank = components.of[node];
}

const BlockArgument* Blocks::argument(NodeId node, std::string_view name) const {
  if (declaration(node) == nullptr) return nullptr;
  for (const BlockArgument& argument : declaration(node)->arguments) {
    if (argument.name == name) return &argument;
  }
  return nullptr;
}

std::span<const InstanceId> Blocks::instances(NodeId node, const ModulePath& module_instance) const {
  const auto all = instances(node);
  const auto module_of = [&](InstanceId instance) -> const ModulePath& {
    return draft_.snapshot.instances[instance].address.module;
  };
  const auto begin = std::partition_point(all.begin(), all.end(), [&](InstanceId instance) {
    return std::lexicographical_compare(module_of(instance).begin(), module_of(instance).end(), module_instance.begin(),
                                        module_instance.end());
  });
  return {begin, std::partition_point(begin, all.end(),
                                      [&](InstanceId instance) { return module_of(instance) == module_instance; })};
}

std::vector<NodeId> Blocks::with_dependencies(std::vector<NodeId> nodes) const {
  std::unordered_set<NodeId> seen(nodes.begin(), nodes.end());
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    for (const NodeId dependency : graph_[nodes[next]]) {
      if (seen.insert(dependency).second) nodes.push_back(dependency);
    }
  }
  return nodes;
}

}  // namespace tfreach::ingest
