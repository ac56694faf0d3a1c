#include "ingest/analysis/moves/misplacements.hpp"

#include <algorithm>

namespace tfreach::ingest::moves {
namespace {

// A rejected match misleads its dependents, so the rest is placed again without it.
constexpr int kMaxPasses = 4;

// Objects, each of which belongs at the address of the next.
struct Train {
  std::vector<InstanceId> objects;
  InstanceId end;  // where the last belongs: the first one's address, a new one, or that of an object left over

  bool is_cycle() const { return end == objects.front(); }
};

std::vector<Train> trains_of(const Placement& placement) {
  const auto& slot_of = placement.slot_of;
  std::vector<Train> trains;
  std::vector<bool> seen(slot_of.size());
  for (const bool cycles : {false, true}) {
    for (InstanceId first{}; first < slot_of.size(); ++first) {
      if (seen[first] || slot_of[first] == kNobody || slot_of[first] == first) continue;
      if (!cycles && placement.object_at[first] != kNobody) continue;
      Train& train = trains.emplace_back();
      for (train.end = first; !seen[train.end] && slot_of[train.end] != kNobody; train.end = slot_of[train.end]) {
        seen[train.end] = true;
        train.objects.push_back(train.end);
      }
    }
  }
  return trains;
}

enum class Ruling { crossed, missing, trade, rejected };

class Judge {
 public:
  Judge(const Profiles& profiles, const std::vector<Journey>& journeys, const Misplacements& found, const Train& train)
      : profiles_(profiles), journeys_(journeys), placement_(found.placement), trades_(found.trades), train_(train) {}

  Ruling rule() const { return train_.is_cycle() ? rule_on_cycle() : rule_on_path(); }

 private:
  template <typename Test>
  bool any(const Test& test) const {
    return std::any_of(train_.objects.begin(), train_.objects.end(), test);
  }
  const Fit& fit(InstanceId object) const { return placement_.fit[placement_.slot_of[object]]; }
  const Fit& incumbent_fit(InstanceId object) const { return placement_.incumbent_fit[placement_.slot_of[object]]; }
  bool is_one_block() const {
    return !any([&](InstanceId object) { return !fit(object).same_block; });
  }

  // A block that moves all instances alike cannot mix them up.
  bool is_steered(InstanceId object) const {
    const Journey& journey = journeys_[object];
    return journey.is_rekeyed() || (!journey.latest().empty() && !fit(object).same_block);
  }

  // A block says that the object belongs there, and Terraform passes over it because the address is taken.
  bool is_blocked(InstanceId object) const {
    const std::vector<Hop>& untaken = journeys_[object].untaken;
    return !untaken.empty() && untaken.back().to == journeys_[placement_.slot_of[object]].address;
  }

  // Its place then rests on that of an object which is itself in doubt.
  bool holds_trader(InstanceId object) const {
    const std::vector<Tie>& holds = profiles_[object].holds;
    return std::any_of(holds.begin(), holds.end(), [&](const Tie& tie) { return trades_.contains(tie.other); });
  }

  Ruling rule_on_cycle() const {
    if (!any([&](InstanceId object) { return fit(object).beats(incumbent_fit(object)); })) return Ruling::rejected;
    // Twins are told apart by their dependents alone, so those must agree.
    const bool are_twins =
        !any([&](InstanceId object) { return incumbent_fit(object).differences > 0 || profiles_[object].is_changed; });
    if (are_twins && any([&](InstanceId object) { return placement_.disputed[object]; })) return Ruling::trade;
    if (any([&](InstanceId object) { return is_steered(object); })) return Ruling::crossed;
    if (any([&](InstanceId object) { return holds_trader(object); })) return Ruling::trade;
    // The blocks may be unseen or deleted, so the instances of one block are still called crossed on strong evidence:
    // the plan destroys them, or every one's dependents ask for another. A failover repoints one side only.
    const bool destroys = any([&](InstanceId object) { return !profiles_[object].is_kept; });
    const bool all_witnessed = !any([&](InstanceId o) { return profiles_[o].is_changed || !fit(o).held; });
    return is_one_block() && (destroys || all_witnessed) ? Ruling::crossed : Ruling::trade;
  }

  Ruling rule_on_path() const {
    const InstanceId first = train_.objects.front();
    const InstanceId last = train_.objects.back();
    const bool steered =
        any([&](InstanceId object) { return !journeys_[object].pending.empty() && is_steered(object); });
    if (any([&](InstanceId o) { return fit(o).faults() > 0 && !profiles_.share_name(o, placement_.slot_of[o]); })) {
      return Ruling::rejected;
    }
    const bool from_deleted = profiles_[first].is_deleted();
    const bool to_created = profiles_[train_.end].is_created();
    const bool by_dependents = !to_created && incumbent_fit(last).is_perfect();
    if (steered && (from_deleted || to_created || by_dependents || is_compelling())) {
      // A block that renames the whole and leaves the keys is right as far as it goes.
      const bool wrong =
          any([&](InstanceId o) { return journeys_[o].is_rekeyed() || !has_key(journeys_[o].address.back().key); });
      return wrong ? Ruling::crossed : Ruling::missing;
    }
    if (from_deleted && (to_created || is_blocked(last))) return Ruling::missing;
    if (by_dependents && !placement_.led[train_.end]) return Ruling::rejected;
    const bool replaces = any([&](InstanceId object) { return !profiles_[object].is_kept; });
    const bool resized = from_deleted || to_created || (replaces && train_.objects.size() > 1);
    const bool shifted = is_one_block() && is_counted() && (resized || placement_.led[train_.end]);
    return shifted || (replaces && is_compelling()) ? Ruling::missing : Ruling::rejected;
  }

  // One argument that takes a neighbour's old value may be an upgrade; two at once, or its name, are no accident.
  bool is_compelling() const {
    return !any([&](InstanceId object) {
      const InstanceId slot = placement_.slot_of[object];
      const bool named = profiles_.share_name(object, slot) && !profiles_.share_name(slot, slot);
      return !named && incumbent_fit(object).faults() - fit(object).faults() < 2;
    });
  }

  // Whether the addresses differ in a `count` index, of the resource or of a module.
  bool is_counted() const {
    const Steps& from = journeys_[train_.objects.front()].address;
    const Steps& to = journeys_[train_.end].address;
    const auto differing = std::mismatch(from.begin(), from.end(), to.begin(), to.end()).first;
    return differing != from.end() && std::holds_alternative<std::int64_t>(differing->key);
  }

  const Profiles& profiles_;
  const std::vector<Journey>& journeys_;
  const Placement& placement_;
  const std::map<InstanceId, InstanceId>& trades_;
  const Train& train_;
};

void add_relocations(Misplacements& found, const Train& train, bool crossed, const Profiles& profiles,
                     const std::vector<Journey>& journeys) {
  const std::size_t group = found.relocations.size();
  for (const InstanceId object : train.objects) {
    const InstanceId slot = found.placement.slot_of[object];
    // One that a wrong move crowds out lacks a move of its own.
    const bool is_left_out = profiles[object].is_deleted() && journeys[object].latest().empty();
    found.relocations.push_back({object, journeys[slot].address, slot, group, crossed && !is_left_out});
  }
  if (train.is_cycle() || !profiles[train.end].is_object) return;
  const InstanceId vacant = train.objects.front();
  found.relocations.push_back({train.end, journeys[vacant].address, kNobody, group, crossed, true});
}

}  // namespace

Misplacements find_misplacements(const Workspace& workspace, const Profiles& profiles,
                                 const std::vector<Journey>& journeys) {
  std::vector<bool> moved;
  moved.reserve(journeys.size());
  for (const Journey& journey : journeys) moved.push_back(!journey.latest().empty());
  std::vector<bool> pinned(moved.size());
  Misplacements found;
  bool settled = false;
  for (int pass = 0; pass < kMaxPasses && !settled; ++pass) {
    settled = true;
    found.relocations.clear();
    found.placement = place_objects(workspace, profiles, moved, pinned);
    for (const Train& train : trains_of(found.placement)) {
      const Ruling ruling = Judge(profiles, journeys, found, train).rule();
      if (ruling == Ruling::crossed || ruling == Ruling::missing) {
        add_relocations(found, train, ruling == Ruling::crossed, profiles, journeys);
        continue;
      }
      settled = false;
      for (const InstanceId object : train.objects) {
        pinned[object] = true;
        if (ruling == Ruling::trade) found.trades[object] = found.placement.slot_of[object];
      }
    }
  }
  return found;
}

}  // namespace tfreach::ingest::moves
