#include "ingest/workspace/pending_moves.hpp"

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace tfreach::ingest {
namespace {

// For each block of the state that an object leaves, the blocks that now have its objects.
std::map<Address, std::set<NodeId>> heirs_by_block(const Workspace& workspace) {
  std::map<Address, std::set<NodeId>> heirs;
  for (const RecordedInstance& instance : workspace.instances) {
    if (instance.previous_address) heirs[without_keys(*instance.previous_address)].insert(instance.node);
  }
  if (heirs.empty()) return heirs;
  for (const RecordedInstance& instance : workspace.instances) {
    const auto left = instance.previous_address ? heirs.end() : heirs.find(workspace.address(instance.node));
    if (left != heirs.end()) left->second.insert(instance.node);
  }
  return heirs;
}

void redirect_dependencies(Workspace& workspace) {
  const auto heirs = heirs_by_block(workspace);
  std::vector<Address>& addresses = workspace.state_dependencies;
  std::map<std::uint32_t, std::vector<std::uint32_t>> redirected;
  for (std::size_t position = 0, count = addresses.size(); position < count; ++position) {
    const auto found = heirs.find(addresses[position]);
    if (found == heirs.end()) continue;
    for (const NodeId heir : found->second) {
      redirected[position].push_back(addresses.size());
      addresses.push_back(workspace.address(heir));
    }
  }
  for (InstanceValues& values : workspace.values) {
    for (const std::uint32_t position : std::exchange(values.dependencies, {})) {
      const auto found = redirected.find(position);
      if (found == redirected.end()) {
        values.dependencies.push_back(position);
      } else {
        values.dependencies.insert(values.dependencies.end(), found->second.begin(), found->second.end());
      }
    }
  }
}

}  // namespace

void make_pending_moves(Workspace& workspace) {
  workspace.moves = moves::AppliedMoves(workspace.configuration, workspace.instances);
  std::map<Address, Address> destinations;
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    if (const auto& destination = workspace.moves.chain(id).destination)
      destinations.emplace(workspace.instances[id].address, *destination);
  }
  if (destinations.empty()) return;
  // By address, so that deposed objects go along.
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const auto found = destinations.find(workspace.instances[id].address);
    if (found != destinations.end()) workspace.move_instance(id, found->second);
  }
  const auto follow = [&](Address& address) {
    if (const auto found = destinations.find(address); found != destinations.end()) address = found->second;
  };
  for (CheckResult& result : workspace.checks) follow(result.address);
  for (MarkedValue& marked : workspace.marked_values) follow(marked.origin);
  redirect_dependencies(workspace);
}

std::vector<NodeId> heirs_of_split_blocks(const Workspace& workspace) {
  std::vector<NodeId> nodes;
  for (const auto& [block, heirs] : heirs_by_block(workspace)) {
    if (heirs.size() > 1) nodes.insert(nodes.end(), heirs.begin(), heirs.end());
  }
  return nodes;
}

}  // namespace tfreach::ingest
