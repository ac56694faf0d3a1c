#include "ingest/workspace/workspace.hpp"

#include <algorithm>

namespace tfreach::ingest {
namespace {

std::string instance_key(const Address& address, const std::string& deposed) {
  return deposed.empty() ? to_string(address) : to_string(address) + ' ' + deposed;
}

}  // namespace

std::optional<NodeId> Workspace::find_node(const Address& address) const {
  const auto found = node_ids_.find(to_string(address));
  return found == node_ids_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<InstanceId> Workspace::find_instance(const Address& address) const {
  const auto found = instance_ids_.find(to_string(address));
  return found == instance_ids_.end() ? std::nullopt : std::optional(found->second);
}

const BlockArgument* Workspace::argument(NodeId node, std::string_view argument_name) const {
  if (declaration(node) == nullptr) return nullptr;
  for (const BlockArgument& argument : declaration(node)->arguments) {
    if (argument.name == argument_name) return &argument;
  }
  return nullptr;
}

std::span<const InstanceId> Workspace::instances_of(NodeId node, const ModulePath& module_instance) const {
  const auto all = instances_of(node);
  const auto is_before = [&](InstanceId id) {
    const ModulePath& module = instances[id].address.module;
    return std::lexicographical_compare(module.begin(), module.end(), module_instance.begin(), module_instance.end());
  };
  const auto is_inside = [&](InstanceId id) { return instances[id].address.module == module_instance; };
  const auto begin = std::partition_point(all.begin(), all.end(), is_before);
  return {begin, std::partition_point(begin, all.end(), is_inside)};
}

const Address& Workspace::state_address(InstanceId id) const {
  const moves::Chain& chain = moves.chain(id);
  return chain.planned.empty() && !chain.destination ? instances[id].address : *instances[id].previous_address;
}

NodeId Workspace::add_node(const Address& address, Origin origin) {
  const auto [entry, added] = node_ids_.try_emplace(to_string(address), blocks.next_id());
  if (added) blocks.push_back({.address = address, .origin = origin});
  return entry->second;
}

InstanceId Workspace::add_instance(const Address& address, const std::string& deposed, Origin origin) {
  const auto [entry, added] = instance_ids_.try_emplace(instance_key(address, deposed), instances.next_id());
  if (added) {
    instances.push_back({.address = address, .deposed = deposed, .node = add_node(without_keys(address), origin)});
    values.emplace_back();
  }
  return entry->second;
}

void Workspace::move_instance(InstanceId id, const Address& destination) {
  RecordedInstance& instance = instances[id];
  instance_ids_.erase(instance_key(instance.address, instance.deposed));
  instance_ids_[instance_key(destination, instance.deposed)] = id;
  if (!instance.previous_address) instance.previous_address = instance.address;
  instance.address = destination;
  instance.node = add_node(without_keys(destination), blocks[instance.node].origin);
}

}  // namespace tfreach::ingest
