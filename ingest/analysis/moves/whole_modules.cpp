#include <algorithm>
#include <numeric>

#include "ingest/analysis/moves/misplacements.hpp"

namespace tfreach::ingest::moves {
namespace {

// One module instance whose objects belong in another.
struct ModuleMove {
  Steps target;
  std::size_t group = 0;
  bool crossed = false;
  bool unwanted = false;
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

class ModuleMover {
 public:
  ModuleMover(Misplacements& found, const Summaries& summaries) : found_(found), summaries_(summaries) {
    for (const Misplacement& misplaced : found.objects) {
      const Steps& at = summaries[misplaced.object].address;
      const std::size_t tail = shared_tail(at, misplaced.target);
      if (tail == 0) continue;
      const Steps target = slice(misplaced.target, 0, misplaced.target.size() - tail);
      moves_.try_emplace(slice(at, 0, at.size() - tail),
                         ModuleMove{target, misplaced.group, misplaced.crossed, misplaced.unwanted});
    }
    for (InstanceId id{}; id < summaries.size() && !moves_.empty(); ++id) {
      for (std::size_t depth = 1; depth < summaries[id].address.size(); ++depth) {
        Contents& contents = modules_[slice(summaries[id].address, 0, depth)];
        if (summaries[id].is_object) contents.objects.push_back(id);
        contents.declared = contents.declared || summaries[id].is_slot;
      }
    }
  }

  void move(const Workspace& workspace) {
    std::erase_if(moves_, [&](const auto& move) { return !is_unanimous(move.first, move.second.target); });
    drop_those_without_room();
    merged_.resize(found_.objects.size());
    std::iota(merged_.begin(), merged_.end(), 0);
    std::map<Steps, InstanceId> slots;
    for (InstanceId id{}; id < summaries_.size() && !moves_.empty(); ++id) {
      if (!workspace.values[id].after.is_null()) slots.emplace(summaries_[id].address, id);
    }
    for (const auto& [module, move] : moves_) carry(module, move, slots);
    for (Misplacement& misplaced : found_.objects) misplaced.group = representative(misplaced.group);
  }

 private:
  static Steps moved_along(const Steps& address, const Steps& module, const Steps& target) {
    return joined(target, slice(address, module.size(), address.size()));
  }

  bool is_unanimous(const Steps& module, const Steps& target) {
    const Placement& placement = found_.placement;
    const auto agrees = [&](InstanceId object) {
      const Misplacement* known = found_.find(object);
      if (known == nullptr) return placement.slot_of[object] != object || placement.stays_by_default[object];
      return known->target == moved_along(summaries_[object].address, module, target);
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
    for (const auto& [module, move] : moves_) {
      arrivals.emplace(move.target, module);
      unsure.push_back(module);
    }
    while (!unsure.empty()) {
      const Steps module = std::move(unsure.back());
      unsure.pop_back();
      const auto move = moves_.find(module);
      if (move == moves_.end()) continue;
      const Steps& target = move->second.target;
      const bool has_room =
          arrivals.count(target) == 1 && (modules_[target].objects.empty() || moves_.contains(target));
      const bool same_call = without_keys(module) == without_keys(target);
      if (has_room && (!modules_[module].declared || same_call || arrivals.contains(module))) continue;
      moves_.erase(move);
      for (auto [at, end] = arrivals.equal_range(module); at != end; ++at) unsure.push_back(at->second);
    }
  }

  std::size_t representative(std::size_t group) {
    while (merged_[group] != group) group = merged_[group] = merged_[merged_[group]];
    return group;
  }

  void carry(const Steps& module, const ModuleMove& move, const std::map<Steps, InstanceId>& slots) {
    for (const InstanceId object : modules_[module].objects) {
      const Steps& at = summaries_[object].address;
      if (found_.find(object) == nullptr) {
        const Steps target = moved_along(at, module, move.target);
        const auto slot = slots.find(target);
        const InstanceId id = slot == slots.end() || move.unwanted ? kNobody : slot->second;
        found_.add({object, target, id, move.group, move.crossed, move.unwanted});
        found_.placement.candidates.erase(object);
      }
      Misplacement& misplaced = found_.objects[found_.positions.at(object)];
      misplaced.below_module = std::max(misplaced.below_module, at.size() - module.size());
      merged_[representative(misplaced.group)] = representative(move.group);
    }
  }

  Misplacements& found_;
  const Summaries& summaries_;
  std::map<Steps, ModuleMove> moves_;
  std::map<Steps, Contents> modules_;
  std::vector<std::size_t> merged_;  // the groups, as disjoint sets
};

}  // namespace

void move_whole_modules(Misplacements& found, const Workspace& workspace, const Summaries& summaries) {
  ModuleMover(found, summaries).move(workspace);
}

}  // namespace tfreach::ingest::moves
