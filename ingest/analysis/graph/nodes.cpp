#include "ingest/analysis/graph/nodes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tfreach::ingest {
namespace {

NodeId add_declaration(Draft& draft, const Module& module, const Declaration& declaration) {
  const NodeId id = draft.add_node(address_in(module.path, declaration.address), module.origin);
  Node& node = draft.snapshot.nodes[id];
  node.origin = origin_of(module, declaration);
  node.place = declaration.place;
  if (declaration.source) {
    node.create_before_destroy = declaration.source->create_before_destroy;
    node.prevent_destroy = declaration.source->prevent_destroy;
  }
  for (const BlockArgument& argument : declaration.arguments) {
    if (argument.expression.empty()) continue;
    draft.snapshot.arguments.push_back({id, argument.name, argument.expression, argument.place});
  }
  return id;
}

bool plan_omits(NodeKind kind) {
  return kind == NodeKind::local || kind == NodeKind::ephemeral || kind == NodeKind::check || kind == NodeKind::action;
}

bool calls(const Module& module, const std::string& name) {
  return std::any_of(module.declarations.begin(), module.declarations.end(), [&](const Declaration& declaration) {
    return declaration.address.kind == NodeKind::module && declaration.address.name == name;
  });
}

}  // namespace

Address address_in(const ModulePath& module, const Address& relative) {
  return {module, relative.kind, relative.type, relative.name};
}

Origin origin_of(const Module& module, const Declaration& declaration) {
  return declaration.source ? module.origin : Origin::plan;
}

bool would_be_declared(const Configuration& configuration, const Address& address) {
  if (configuration.modules.empty()) return false;
  const Module* module = &configuration.modules.front();
  for (const ModuleStep& step : address.module) {
    const auto child = module->children.find(step.name);
    if (child == module->children.end()) return !calls(*module, step.name);
    module = &configuration.modules[child->second];
  }
  return module->origin == Origin::source || !plan_omits(address.kind);
}

std::vector<std::vector<NodeId>> add_declared_nodes(Draft& draft) {
  std::vector<std::vector<NodeId>> nodes;
  for (const Module& module : draft.configuration.modules) {
    std::vector<NodeId>& ids = nodes.emplace_back();
    for (const Declaration& block : module.declarations) ids.push_back(add_declaration(draft, module, block));
  }
  return nodes;
}

void add_graph_nodes(Draft& draft, const StepGraph& graph) {
  std::vector<std::string> gone;
  for (const Step& step : graph.steps) {
    if (step.role != Step::Role::object || step.address.module.size() > kMaxModuleDepth) continue;
    if (!would_be_declared(draft.configuration, step.address)) {
      draft.add_node(step.address, Origin::dot);
    } else if (step.expands && step.address.kind == NodeKind::resource && !draft.find_node(step.address)) {
      gone.push_back(to_string(step.address));
    }
  }
  if (gone.empty()) return;
  draft.warn("stale-graph", fmt::format("the DOT graph has {} that the configuration does not declare, such as {}: it "
                                        "may come from another revision. Export both again",
                                        gone.size() == 1 ? "a resource" : fmt::format("{} resources", gone.size()),
                                        *std::min_element(gone.begin(), gone.end())));
}

Digraph wire_module_entries(Draft& draft) {
  std::vector<Node>& nodes = draft.snapshot.nodes;
  Digraph contents;
  for (NodeId node = 0; node < nodes.size(); ++node) {
    if (nodes[node].address.module.empty()) continue;
    const Origin origin = nodes[node].origin;
    const NodeId call = draft.add_node(call_of_module(nodes[node].address.module), origin);
    draft.add_label(node, call, {.kind = LabelKind::module, .place = nodes[call].place, .origin = origin});
    contents.resize(nodes.size());
    contents[call].push_back(node);
  }
  contents.resize(nodes.size());
  return contents;
}

}  // namespace tfreach::ingest
