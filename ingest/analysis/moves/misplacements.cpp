#include "ingest/analysis/moves/misplacements.hpp"

#include <algorithm>

namespace tfreach::ingest::moves {
namespace {

// A rejected match misleads its dependents, so the rest is placed again without it.
constexpr int kMaxPasses = 4;

// Objects, each of which belongs at the address of the next.
struct Shift {
  std::vector<InstanceId> objects;
  InstanceId end;  // where the last belongs: the first one's address, a new one, or that of an object left over

  bool is_cycle() const { return end == objects.front(); }
};

std::vector<Shift> shifts_of(const Placement& placement) {
  const auto& slot_of = placement.slot_of;
  std::vector<Shift> shifts;
  std::vector<bool> seen(slot_of.size());
  // Paths first, each from the address that it leaves vacant. The objects that are left then lie on cycles.
  for (const bool cycles : {false, true}) {
    for (InstanceId first{}; first < slot_of.size(); ++first) {
      if (seen[first] || slot_of[first] == kNobody || slot_of[first] == first) continue;
      if (!cycles && placement.object_at[first] != kNobody) continue;
      Shift& shift = shifts.emplace_back();
      for (shift.end = first; !seen[shift.end] && slot_of[shift.end] != kNobody; shift.end = slot_of[shift.end]) {
        seen[shift.end] = true;
        shift.objects.push_back(shift.end);
      }
    }
  }
  return shifts;
}

enum class Ruling {
  crossed,    // moves take the objects to the wrong addresses
  missing,    // the objects need moves that are not there
  ambiguous,  // it is a swap that may be meant
  rejected,   // it is an ordinary change
};

// Says whether a shift is a mistake, or what an honest change happens to look like.
class ShiftJudge {
 public:
  ShiftJudge(const Summaries& summaries, const Misplacements& found, const Shift& shift)
      : summaries_(summaries), placement_(found.placement), swaps_(found.swaps), shift_(shift) {}

  Ruling rule() const { return shift_.is_cycle() ? rule_on_cycle() : rule_on_path(); }

 private:
  template <typename Test>
  bool any(const Test& test) const {
    return std::any_of(shift_.objects.begin(), shift_.objects.end(), test);
  }
  const Fit& fit(InstanceId object) const { return placement_.fit[placement_.slot_of[object]]; }
  const Fit& occupant_fit(InstanceId object) const { return placement_.occupant_fit[placement_.slot_of[object]]; }
  bool is_one_block() const {
    return !any([&](InstanceId object) { return !fit(object).same_block; });
  }

  // A block that moves all instances alike cannot mix them up.
  bool is_moved_singly(InstanceId object) const {
    return summaries_[object].chain->is_rekeyed() || (summaries_[object].has_moved() && !fit(object).same_block);
  }

  // A block says that the object belongs there, and Terraform passes over it because the address is taken.
  bool is_blocked(InstanceId object) const {
    const std::vector<Hop>& unplanned = summaries_[object].chain->unplanned;
    return !unplanned.empty() && unplanned.back().to == summaries_[placement_.slot_of[object]].address;
  }

  // If it holds an object that may have been swapped, its own place is in doubt too.
  bool holds_swapped(InstanceId object) const {
    const std::vector<Dependency>& holds = summaries_[object].holds;
    return std::any_of(holds.begin(), holds.end(),
                       [&](const Dependency& dependency) { return swaps_.contains(dependency.other); });
  }

  Ruling rule_on_cycle() const {
    if (!any([&](InstanceId object) { return fit(object).beats(occupant_fit(object)); })) return Ruling::rejected;
    // Alike objects are told apart by their dependents alone, so those must agree.
    const bool are_alike =
        !any([&](InstanceId object) { return occupant_fit(object).differences > 0 || summaries_[object].is_changed; });
    if (are_alike && any([&](InstanceId object) { return placement_.disputed[object]; })) return Ruling::ambiguous;
    if (any([&](InstanceId object) { return is_moved_singly(object); })) return Ruling::crossed;
    if (any([&](InstanceId object) { return holds_swapped(object); })) return Ruling::ambiguous;
    // The blocks may be unseen or deleted, so the instances of one block are still called crossed on strong evidence:
    // the plan destroys them, or every one's dependents ask for another. A failover repoints one side only.
    const bool destroys = any([&](InstanceId object) { return !summaries_[object].is_kept; });
    const bool all_held = !any([&](InstanceId o) { return summaries_[o].is_changed || !fit(o).held; });
    return is_one_block() && (destroys || all_held) ? Ruling::crossed : Ruling::ambiguous;
  }

  // A shift that is no cycle leaves its first address vacant, as when an element is taken out of a counted list.
  Ruling rule_on_path() const {
    const InstanceId first = shift_.objects.front();
    const InstanceId last = shift_.objects.back();
    const bool moved_singly =
        any([&](InstanceId object) { return !summaries_[object].chain->planned.empty() && is_moved_singly(object); });
    if (any([&](InstanceId o) { return fit(o).faults() > 0 && !summaries_.share_name(o, placement_.slot_of[o]); })) {
      return Ruling::rejected;
    }
    const bool from_deleted = summaries_[first].is_deleted();
    const bool to_created = summaries_[shift_.end].is_created();
    const bool by_dependents = !to_created && occupant_fit(last).is_perfect();
    if (moved_singly && (from_deleted || to_created || by_dependents || is_compelling())) {
      // A block that renames the whole and leaves the keys is right as far as it goes.
      const bool wrong = any([&](InstanceId o) {
        return summaries_[o].chain->is_rekeyed() || !has_key(summaries_[o].address.back().key);
      });
      return wrong ? Ruling::crossed : Ruling::missing;
    }
    if (from_deleted && (to_created || is_blocked(last))) return Ruling::missing;
    if (by_dependents && !placement_.dependent_moves[shift_.end]) return Ruling::rejected;
    const bool replaces = any([&](InstanceId object) { return !summaries_[object].is_kept; });
    const bool resized = from_deleted || to_created || (replaces && shift_.objects.size() > 1);
    const bool shifted = is_one_block() && is_counted() && (resized || placement_.dependent_moves[shift_.end]);
    return shifted || (replaces && is_compelling()) ? Ruling::missing : Ruling::rejected;
  }

  // One argument that takes a neighbour's old value may be an upgrade; two at once, or its name, are no accident.
  bool is_compelling() const {
    return !any([&](InstanceId object) {
      const InstanceId slot = placement_.slot_of[object];
      const bool named = summaries_.share_name(object, slot) && !summaries_.share_name(slot, slot);
      return !named && occupant_fit(object).faults() - fit(object).faults() < 2;
    });
  }

  // Whether the addresses differ in a `count` index, of the resource or of a module.
  bool is_counted() const {
    const Steps& from = summaries_[shift_.objects.front()].address;
    const Steps& to = summaries_[shift_.end].address;
    const auto differing = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first;
    return differing != from.end() && std::holds_alternative<std::int64_t>(differing->key);
  }

  const Summaries& summaries_;
  const Placement& placement_;
  const std::map<InstanceId, InstanceId>& swaps_;
  const Shift& shift_;
};

void add_misplacements(Misplacements& found, const Shift& shift, bool crossed, const Summaries& summaries) {
  const std::size_t group = found.objects.size();
  for (const InstanceId object : shift.objects) {
    const InstanceId slot = found.placement.slot_of[object];
    // An object that is destroyed without having moved is not crossed, even if the others are: its move is missing.
    const bool is_left_out = summaries[object].is_deleted() && !summaries[object].has_moved();
    found.add({.object = object,
               .target = summaries[slot].address,
               .slot = slot,
               .group = group,
               .crossed = crossed && !is_left_out});
  }
  if (shift.is_cycle() || !summaries[shift.end].is_object) return;
  const InstanceId vacant = shift.objects.front();
  found.add(
      {.object = shift.end, .target = summaries[vacant].address, .group = group, .crossed = crossed, .unwanted = true});
}

}  // namespace

Misplacements find_misplacements(const Workspace& workspace, const Summaries& summaries) {
  std::vector<bool> must_stay(summaries.size());
  Misplacements found;
  bool is_final = false;
  for (int pass = 0; pass < kMaxPasses && !is_final; ++pass) {
    is_final = true;
    found.objects.clear();
    found.positions.clear();
    found.placement = place_objects(workspace, summaries, must_stay);
    for (const Shift& shift : shifts_of(found.placement)) {
      const Ruling ruling = ShiftJudge(summaries, found, shift).rule();
      if (ruling == Ruling::crossed || ruling == Ruling::missing) {
        add_misplacements(found, shift, ruling == Ruling::crossed, summaries);
        continue;
      }
      is_final = false;
      for (const InstanceId object : shift.objects) {
        must_stay[object] = true;
        if (ruling == Ruling::ambiguous) found.swaps[object] = found.placement.slot_of[object];
      }
    }
  }
  return found;
}

}  // namespace tfreach::ingest::moves
