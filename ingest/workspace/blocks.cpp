#include "ingest/workspace/blocks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tfreach::ingest {
namespace {

bool plan_omits(NodeKind kind) {
  return kind == NodeKind::local || kind == NodeKind::ephemeral || kind == NodeKind::check || kind == NodeKind::action;
}

bool calls(const Module& module, const std::string& name) {
  return std::any_of(module.declarations.begin(), module.declarations.end(), [&](const Declaration& declaration) {
    return declaration.address.kind == NodeKind::module && declaration.address.name == name;
  });
}

// With `for_each`, `module.m.a` is the instance `module.m["a"]`.
bool names_instance(const Workspace& workspace, const Address& call, const Reference& reference) {
  const std::optional<NodeId> node = has_key(reference.subject.key) ? std::nullopt : workspace.find_node(call);
  const Declaration* declaration = node ? workspace.declaration(*node) : nullptr;
  return declaration != nullptr && declaration->source && declaration->source->for_each;
}

// Whether the configuration would list this block if it existed.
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

Block& declare(Workspace& workspace, const Address& address, Origin origin) {
  Block& block = workspace.blocks[workspace.add_node(address, origin)];
  block.is_declared = true;
  return block;
}

void add_declarations(Workspace& workspace) {
  const std::vector<Module>& modules = workspace.configuration.modules;
  for (std::size_t index = 0; index < modules.size(); ++index) {
    for (const Declaration& declaration : modules[index].declarations) {
      Block& block = declare(workspace, address_in(modules[index].path, declaration.address), modules[index].origin);
      block.origin = origin_of(modules[index], declaration);
      block.declaration = &declaration;
      block.module = index;
      block.has_conditions = declaration.source && !declaration.source->conditions.empty();
    }
  }
}

// Terraform checked a plan's references, so they name something even where the plan omits it, as it does locals.
// A reference in the source is only believed where it leads into a module whose source was not read.
void add_referenced(Workspace& workspace, const Module& module, Origin origin, const Reference& reference) {
  if (origin != Origin::source) declare(workspace, address_in(module.path, reference.subject), origin);
  if (reference.subject.kind != NodeKind::module) return;
  const Address target = target_of(workspace, module, reference);
  const auto call = workspace.find_node(address_in(module.path, reference.subject));
  if (target.kind != NodeKind::output || !call || !workspace.blocks[*call].is_declared) return;
  const auto child = module.children.find(reference.subject.name);
  if (child == module.children.end()) {
    declare(workspace, target, module.origin);
  } else if (origin != Origin::source || workspace.configuration.modules[child->second].origin != Origin::source) {
    declare(workspace, target, Origin::plan);
  }
}

// Adds the blocks that must exist for this declaration to be valid: what it refers to, its provider, and so on.
void add_implied(Workspace& workspace, const Module& module, const Declaration& declaration) {
  for (const BlockArgument& argument : declaration.arguments) {
    if (argument.references.empty()) continue;
    if (declaration.address.kind == NodeKind::module) {
      declare(workspace, receiver_of(module, declaration, argument), module.origin);
    }
    const Module& scope = argument.import_module ? workspace.configuration.modules[*argument.import_module] : module;
    for (const Reference& reference : argument.references) {
      add_referenced(workspace, scope, origin_of(module, declaration), reference);
    }
  }
  if (declaration.provider) declare(workspace, without_keys(*declaration.provider), module.origin);
  if (!declaration.check.empty()) {
    declare(workspace, {module.path, NodeKind::check, "", declaration.check}, module.origin);
  }
}

// Adds the blocks that only a graph names, unless the configuration shows that they are gone.
void add_graphed(Workspace& workspace, const StepGraph& graph) {
  std::vector<std::string> gone;
  for (const Step& step : graph.steps) {
    if (step.role != Step::Role::object) continue;
    if (!would_be_declared(workspace.configuration, step.address)) {
      workspace.add_node(step.address, Origin::dot);
    } else if (step.expands && step.address.kind == NodeKind::resource && !workspace.find_node(step.address)) {
      gone.push_back(to_string(step.address));
    }
  }
  if (gone.empty()) return;
  workspace.warn("stale-graph",
                 fmt::format("the DOT graph has {} that the configuration does not declare, such as {}: it may come "
                             "from another revision. Export both again",
                             gone.size() == 1 ? "a resource" : fmt::format("{} resources", gone.size()),
                             *std::min_element(gone.begin(), gone.end())));
}

// A state has the results of conditions and the values of outputs, but not their declarations.
void add_recorded(Workspace& workspace) {
  const Origin origin = has_input(workspace, Origin::plan) ? Origin::plan : Origin::state;
  for (const CheckResult& result : workspace.checks) {
    workspace.blocks[workspace.add_node(without_keys(result.address), origin)].has_conditions = true;
  }
  for (const auto& [name, output] : workspace.outputs) workspace.add_node({{}, NodeKind::output, "", name}, origin);
}

void add_module_calls(Workspace& workspace) {
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    const Block& block = workspace.blocks[node];
    if (!block.address.module.empty()) workspace.add_node(call_of_module(block.address.module), block.origin);
  }
}

void list_instances(Workspace& workspace) {
  const auto& all = workspace.instances;
  for (InstanceId id{}; id < all.size(); ++id) {
    const Action action = all[id].action();
    const bool leaves = action == Action::destroy || action == Action::forget;
    if (all[id].deposed.empty() && !leaves) workspace.blocks[all[id].node].instances.push_back(id);
  }
  for (Block& block : workspace.blocks) {
    std::sort(block.instances.begin(), block.instances.end(),
              [&](InstanceId a, InstanceId b) { return all[a].address < all[b].address; });
  }
}

}  // namespace

Origin origin_of(const Module& module, const Declaration& declaration) {
  return declaration.source ? module.origin : Origin::plan;
}

Address receiver_of(const Module& module, const Declaration& declaration, const BlockArgument& argument) {
  Address block = address_in(module.path, declaration.address);
  const bool is_input = block.kind == NodeKind::module && argument.kind == LabelKind::reference &&
                        argument.name != "source" && argument.name != "version" &&
                        root_of(argument.name) != "providers" && root_of(argument.name) != "lifecycle";
  return is_input ? Address{module_of_call(block), NodeKind::variable, "", argument.name} : block;
}

Address target_of(const Workspace& workspace, const Module& module, const Reference& reference) {
  Address subject = address_in(module.path, reference.subject);
  const bool selects =
      subject.kind == NodeKind::module && !reference.rest.empty() && !names_instance(workspace, subject, reference);
  const auto* output = selects ? std::get_if<std::string>(&reference.rest.front()) : nullptr;
  return output != nullptr ? Address{module_of_call(subject), NodeKind::output, "", *output} : subject;
}

void index_blocks(Workspace& workspace) {
  add_declarations(workspace);
  for (const Module& module : workspace.configuration.modules) {
    for (const Declaration& declaration : module.declarations) add_implied(workspace, module, declaration);
  }
  for (const StepGraph& graph : workspace.graphs) add_graphed(workspace, graph);
  add_recorded(workspace);
  add_module_calls(workspace);
  index_dependencies(workspace);
  // Nothing says that what a graph names, or what a state has in an undescribed module, is no longer declared.
  for (Block& block : workspace.blocks) {
    block.is_declared = block.is_declared || !would_be_declared(workspace.configuration, block.address);
  }
  list_instances(workspace);
}

}  // namespace tfreach::ingest
