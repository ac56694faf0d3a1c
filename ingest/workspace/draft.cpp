#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

NodeId Draft::add_node(const Address& address, Origin origin) {
  const auto [entry, added] = nodes_.try_emplace(to_string(address), snapshot.nodes.size());
  if (added) snapshot.nodes.push_back({.address = address, .origin = origin});
  return entry->second;
}

std::optional<NodeId> Draft::find_node(const Address& address) const {
  const auto found = nodes_.find(to_string(address));
  return found == nodes_.end() ? std::nullopt : std::optional(found->second);
}

InstanceId Draft::add_instance(const Address& address, const std::string& deposed, Origin origin) {
  const std::string key = deposed.empty() ? to_string(address) : to_string(address) + ' ' + deposed;
  const auto [entry, added] = instances_.try_emplace(key, snapshot.instances.size());
  if (added) {
    snapshot.instances.push_back(
        {.address = address, .deposed = deposed, .node = add_node(without_keys(address), origin)});
    values.emplace_back();
  }
  return entry->second;
}

std::optional<InstanceId> Draft::find_instance(const Address& address) const {
  const auto found = instances_.find(to_string(address));
  return found == instances_.end() ? std::nullopt : std::optional(found->second);
}

void Draft::add_label(NodeId dependent, NodeId dependency, Label label) {
  const auto [entry, added] = edges_.try_emplace(std::uint64_t{dependent} << 32U | dependency, snapshot.edges.size());
  if (added) snapshot.edges.push_back({dependent, dependency, {}});
  snapshot.edges[entry->second].labels.push_back(std::move(label));
}

void Draft::warn(std::string code, std::string message) {
  snapshot.warnings.push_back({std::move(code), std::move(message)});
}

}  // namespace tfreach::ingest
