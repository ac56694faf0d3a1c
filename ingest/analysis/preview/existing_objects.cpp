#include "ingest/analysis/preview/existing_objects.hpp"

#include "ingest/workspace/applied_moves.hpp"

namespace tfreach::ingest {

PlacedObjects::PlacedObjects(std::deque<ExistingObject>& objects, const Configuration& configuration) {
  ById<InstanceId, RecordedInstance> in_state;
  for (const ExistingObject& object : objects) in_state.push_back({.address = object.state_address, .in_state = true});
  const moves::AppliedMoves moves(configuration, in_state);
  for (InstanceId id{}; id < in_state.size(); ++id) {
    const Address address = moves.chain(id).destination.value_or(in_state[id].address);
    const auto [placed, is_new] = by_address_.try_emplace(address, Placed{&objects[id]});
    if (is_new && address.kind == NodeKind::resource) managed_by_block_[without_keys(address)].emplace_back(placed);

    keys_[address_in(address.module, address)].insert(address.key);
    for (ModulePath path = address.module; !path.empty();) {
      const ModuleStep step = path.back();
      path.pop_back();
      keys_[{path, NodeKind::module, "", step.name}].insert(step.key);
    }
  }
}

ExistingObject* PlacedObjects::claim(const Address& address) {
  const auto found = by_address_.find(address);
  if (found == by_address_.end()) return nullptr;
  found->second.is_claimed = true;
  return found->second.object;
}

std::vector<InstanceKey> PlacedObjects::keys_of(const Address& block) const {
  const auto found = keys_.find(block);
  return found != keys_.end() ? std::vector(found->second.begin(), found->second.end()) : std::vector<InstanceKey>();
}

std::vector<std::pair<Address, ExistingObject*>> PlacedObjects::left_over() const {
  std::vector<std::pair<Address, ExistingObject*>> all;
  for (const auto& [address, placed] : by_address_) {
    if (!placed.is_claimed && address.kind == NodeKind::resource) all.emplace_back(address, placed.object);
  }
  return all;
}

std::vector<std::pair<Address, ExistingObject*>> PlacedObjects::left_over_in(const Address& block) const {
  std::vector<std::pair<Address, ExistingObject*>> all;
  const auto found = managed_by_block_.find(block);
  if (found == managed_by_block_.end()) return all;
  for (const auto& placed : found->second) {
    if (!placed->second.is_claimed) all.emplace_back(placed->first, placed->second.object);
  }
  return all;
}

}  // namespace tfreach::ingest
