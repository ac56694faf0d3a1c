#include <algorithm>
#include <numeric>

#include "ingest/analysis/moves/misplacements.hpp"

namespace tfreach::ingest::moves {
namespace {

// One module instance whose objects belong in another.
struct Lift {
  Steps target;
  std::size_t group = 0;
  bool crossed = false;
  bool surplus = false;
};

struct Contents {
  std::vector<InstanceId> objects;
  bool declared = false;
};

// How many last steps the addresses share, leaving a module on each side; 0 if it is not only their modules that
// differ.
std::size_t shared_tail(const Steps& a, const Steps& b) {
  const auto shared = std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
  return std::min({static_cast<std::size_t>(shared), a.size() - 1, b.size() - 1});
}

class Lifter {
 public:
  Lifter(Misplacements& found, const Profiles& profiles, const std::vector<Journey>& journeys)
      : found_(found), journeys_(journeys) {
    for (const Relocation& relocation : found.relocations) {
      position_.emplace(relocation.object, position_.size());
      const Steps& at = journeys[relocation.object].address;
      const std::size_t tail = shared_tail(at, relocation.target);
      if (tail == 0) continue;
      const Steps target = slice(relocation.target, 0, relocation.target.size() - tail);
      lifts_.try_emplace(slice(at, 0, at.size() - tail),
                         Lift{target, relocation.group, relocation.crossed, relocation.surplus});
    }
    for (InstanceId id{}; id < profiles.size() && !lifts_.empty(); ++id) {
      for (std::size_t depth = 1; depth < journeys[id].address.size(); ++depth) {
        Contents& contents = modules_[slice(journeys[id].address, 0, depth)];
        if (profiles[id].is_object) contents.objects.push_back(id);
        contents.declared = contents.declared || profiles[id].is_slot;
      }
    }
  }

  void lift(const Workspace& workspace) {
    std::erase_if(lifts_, [&](const auto& lift) { return !is_unanimous(lift.first, lift.second.target); });
    drop_those_without_room();
    merged_.resize(found_.relocations.size());
    std::iota(merged_.begin(), merged_.end(), 0);
    std::map<Steps, InstanceId> slots;
    for (InstanceId id{}; id < journeys_.size() && !lifts_.empty(); ++id) {
      if (!workspace.values[id].after.is_null()) slots.emplace(journeys_[id].address, id);
    }
    for (const auto& [module, lift] : lifts_) carry(module, lift, slots);
    for (Relocation& relocation : found_.relocations) relocation.group = leader(relocation.group);
  }

 private:
  static Steps moved_along(const Steps& address, const Steps& module, const Steps& target) {
    return joined(target, slice(address, module.size(), address.size()));
  }

  bool is_unanimous(const Steps& module, const Steps& target) {
    const Placement& placement = found_.placement;
    const auto agrees = [&](InstanceId object) {
      const auto known = position_.find(object);
      if (known == position_.end()) return placement.slot_of[object] != object || placement.presumed[object];
      return found_.relocations[known->second].target == moved_along(journeys_[object].address, module, target);
    };
    const auto& objects = modules_[module].objects;
    return !starts_with(target, module) && !starts_with(module, target) &&
           std::all_of(objects.begin(), objects.end(), agrees);
  }

  // A module instance moves only to one that is empty or moves on, and one that stays declared must not be emptied
  // for the sake of a single resource.
  void drop_those_without_room() {
    std::multimap<Steps, Steps> arrivals;
    std::vector<Steps> unsure;
    for (const auto& [module, lift] : lifts_) {
      arrivals.emplace(lift.target, module);
      unsure.push_back(module);
    }
    while (!unsure.empty()) {
      const Steps module = std::move(unsure.back());
      unsure.pop_back();
      const auto lift = lifts_.find(module);
      if (lift == lifts_.end()) continue;
      const Steps& target = lift->second.target;
      const bool has_room =
          arrivals.count(target) == 1 && (modules_[target].objects.empty() || lifts_.contains(target));
      const bool same_call = without_keys(module) == without_keys(target);
      if (has_room && (!modules_[module].declared || same_call || arrivals.contains(module))) continue;
      lifts_.erase(lift);
      for (auto [at, end] = arrivals.equal_range(module); at != end; ++at) unsure.push_back(at->second);
    }
  }

  std::size_t leader(std::size_t group) {
    while (merged_[group] != group) group = merged_[group] = merged_[merged_[group]];
    return group;
  }

  void carry(const Steps& module, const Lift& lift, const std::map<Steps, InstanceId>& slots) {
    for (const InstanceId object : modules_[module].objects) {
      const Steps& at = journeys_[object].address;
      const auto [known, added] = position_.try_emplace(object, found_.relocations.size());
      if (added) {
        const Steps target = moved_along(at, module, lift.target);
        const auto slot = slots.find(target);
        const InstanceId id = slot == slots.end() || lift.surplus ? kNobody : slot->second;
        found_.relocations.push_back({object, target, id, lift.group, lift.crossed, lift.surplus});
        found_.placement.candidates.erase(object);
      }
      Relocation& relocation = found_.relocations[known->second];
      relocation.carried = std::max(relocation.carried, at.size() - module.size());
      merged_[leader(relocation.group)] = leader(lift.group);
    }
  }

  Misplacements& found_;
  const std::vector<Journey>& journeys_;
  std::map<InstanceId, std::size_t> position_;  // in found_.relocations
  std::map<Steps, Lift> lifts_;
  std::map<Steps, Contents> modules_;
  std::vector<std::size_t> merged_;  // the groups, as disjoint sets
};

}  // namespace

void lift_to_modules(Misplacements& found, const Workspace& workspace, const Profiles& profiles,
                     const std::vector<Journey>& journeys) {
  Lifter(found, profiles, journeys).lift(workspace);
}

}  // namespace tfreach::ingest::moves
