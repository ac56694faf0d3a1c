#pragma once

#include <deque>
#include <map>
#include <vector>

#include "ingest/analysis/preview/planned_object.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// An object that is in the state before the edit is planned.
struct ExistingObject {
  Address state_address;
  const Instance* stored = nullptr;  // null where the store has no state, and the base tree stands for it
  std::optional<KeptValues> kept;
  const PlannedObject* in_base = nullptr;  // as the base tree has it, declared or not
};

// The existing objects, at the addresses to which one tree's `moved` blocks take them.
class PlacedObjects {
 public:
  PlacedObjects(std::deque<ExistingObject>& objects, const Configuration& configuration);

  // The object at this address, which is then no longer left over. Null if there is none.
  ExistingObject* claim(const Address& address);
  // The keys that the objects have in this block or module call, whose address has the keys of the calls around it.
  std::vector<InstanceKey> keys_of(const Address& block) const;
  // The managed objects that no instance has claimed.
  std::vector<std::pair<Address, ExistingObject*>> left_over() const;
  std::vector<std::pair<Address, ExistingObject*>> left_over_in(const Address& block) const;  // `block` has no keys

 private:
  struct Placed {
    ExistingObject* object = nullptr;
    bool is_claimed = false;
  };
  std::map<Address, Placed> by_address_;
  std::map<Address, std::vector<std::map<Address, Placed>::const_iterator>> managed_by_block_;
  std::map<Address, std::set<InstanceKey>> keys_;
};

}  // namespace tfreach::ingest
