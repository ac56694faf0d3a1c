#include "ingest/analysis/preview/existing_objects.hpp"

#include "ingest/workspace/applied_moves.hpp"

namespace tfreach::ingest {

PlacedObjects::PlacedObjects(std::deque<ExistingObject>& objects, const Configuration& configuration) {
  ById<InstanceId, RecordedInstance> in_state;
  for (const ExistingObject& object : objects) in_state.push_back({.address = object.state_address, .in_state = true});
  const moves::AppliedMoves moves(configuration, in_state);
  for (InstanceId id{}; id < in_state.size(); ++id) {
    const Address address = moves.chain(id).destination.value_or(in_state[id].address);
    by_address_.try_emplace(address, Placed{&objects[id]});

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

}  // namespace tfreach::ingest
