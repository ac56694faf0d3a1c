#include "ingest/analysis/apply/planned_apply.hpp"

#include <algorithm>
#include <string>
#include <string_view>

namespace tfreach::ingest {
namespace {

// The literal key with which a reference such as `t.a["k"].id` names one instance of `target`.
InstanceKey key_named(std::string_view reference, const Address& target) {
  if (!is_resource_kind(target.kind)) return {};
  for (std::size_t end = reference.find(']'); end != std::string_view::npos; end = reference.find(']', end + 1)) {
    const std::optional<Address> named = parse_address(reference.substr(0, end + 1));
    if (!named) continue;
    return named->module.empty() && named->type == target.type && named->name == target.name ? named->key
                                                                                             : InstanceKey();
  }
  return {};
}

void add_uses(ApplyBlock& block, const Edge& edge, const Address& target) {
  for (const Label& label : edge.labels) {
    if (label.kind == LabelKind::order && label.origin == Origin::state) continue;  // it may be an old dependency
    if (target.kind == NodeKind::provider) block.provider = edge.dependency;
    block.uses.push_back(
        {edge.dependency, key_named(label.reference, target), label.kind == LabelKind::trigger, label.place});
  }
}

// No export says which configuration of its provider a removed block had, so this takes the default one.
std::optional<NodeId> default_provider(const Workspace& workspace, const RecordedInstance& instance) {
  return workspace.find_node({{}, NodeKind::provider, instance.provider.substr(instance.provider.rfind('/') + 1), ""});
}

ObjectChange change_of(const Workspace& workspace, const RecordedInstance& instance) {
  const auto has = [&](std::string_view word) { return std::ranges::count(instance.actions, word) > 0; };
  const bool is_current = instance.deposed.empty();
  ObjectChange change;
  if (has("create")) change.makes = ApplyAction::create;
  if (has("update")) change.makes = ApplyAction::update;
  if (has("read")) change.makes = ApplyAction::read;
  if (has("no-op") && is_current && workspace.blocks[instance.node].has_conditions) {
    change.makes = ApplyAction::evaluate;
  }
  if (has("forget")) change.removes = ApplyAction::forget;
  if (has("delete") && instance.address.kind == NodeKind::resource) {
    const bool deposes = !is_current || instance.actions.front() == "create";
    change.removes = deposes ? ApplyAction::destroy_deposed : ApplyAction::destroy;
    change.create_before_destroy = deposes || (!change.makes && instance.create_before_destroy);
    // What is only deleted keeps the flag that the state has.
    change.is_guess = !deposes && !change.makes && !workspace.serial && !workspace.has_saved_flags;
  }
  return change;
}

// An instance that goes from a block that stays most likely had the flag that the block has now.
void guess_flags(PlannedApply& plan, const DeclaredGraph& graph) {
  std::vector<NodeId> declared;
  for (NodeId node{}; node < plan.blocks.size(); ++node) {
    if (plan.blocks[node].create_before_destroy) declared.push_back(node);
  }
  ById<NodeId, bool> has_flag(plan.blocks.size());
  for (const NodeId node : graph.with_dependencies(std::move(declared))) has_flag[node] = true;
  for (ObjectChange& change : plan.changes) {
    if (change.is_guess) change.create_before_destroy = has_flag[plan.block_of(change)];
  }
}

}  // namespace

Digraph PlannedApply::uses() const {
  Digraph graph(blocks.size());
  for (NodeId node{}; node < blocks.size(); ++node) {
    for (const BlockUse& use : blocks[node].uses) graph[node].push_back(use.block);
  }
  return graph;
}

ById<NodeId, ApplyBlock> apply_blocks(const Workspace& workspace, const DeclaredGraph& graph) {
  ById<NodeId, ApplyBlock> blocks;
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    ApplyBlock& block = blocks.emplace_back(ApplyBlock{workspace.address(node), workspace.blocks[node].is_declared});
    if (const Declaration* declaration = workspace.declaration(node)) {
      block.place = declaration->place;
      block.create_before_destroy = declaration->source && declaration->source->create_before_destroy;
    }
    if (!block.is_declared) continue;
    for (const Edge* edge : graph.edges(node)) add_uses(block, *edge, workspace.address(edge->dependency));
  }
  return blocks;
}

PlannedApply planned_apply(const Workspace& workspace, const DeclaredGraph& graph) {
  PlannedApply plan{apply_blocks(workspace, graph)};
  const std::vector<std::optional<NodeId>> named = blocks_of_state_dependencies(workspace);
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const RecordedInstance& instance = workspace.instances[id];
    ObjectChange change = change_of(workspace, instance);
    if (!change.makes && !change.removes) continue;
    change.object = plan.objects.size();
    plan.changes.push_back(change);
    ApplyBlock& block = plan.blocks[instance.node];
    if (!block.is_declared) block.provider = default_provider(workspace, instance);

    ApplyObject& object = plan.objects.emplace_back(ApplyObject{instance.address, instance.node});
    object.adds_current = change.makes == ApplyAction::read || (change.makes == ApplyAction::create && !change.removes);
    // Terraform orders a deposed object by the list of the current one.
    const std::optional<InstanceId> current = instance.deposed.empty() ? id : workspace.find_instance(instance.address);
    if (object.adds_current || !current) continue;
    for (const std::uint32_t position : workspace.values[*current].dependencies) {
      if (const std::optional<NodeId> dependency = named[position]) object.recorded.push_back(*dependency);
    }
  }
  guess_flags(plan, graph);
  return plan;
}

}  // namespace tfreach::ingest
