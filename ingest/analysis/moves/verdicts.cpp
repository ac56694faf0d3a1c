#include <algorithm>

#include "ingest/analysis/moves/report.hpp"

namespace tfreach::ingest::moves {
namespace {

constexpr std::size_t kMaxCandidates = 4;

Verdict judge_unplanned(const Action& action, const Chain& chain) {
  if (action == Action::destroy) {
    return {MoveStatus::blocked,
            "the state already has something at the target, so the plan destroys this object instead"};
  }
  if (action != Action::none) {
    return {MoveStatus::unknown, "the plan does not take this move: it was made from another configuration"};
  }
  if (!chain.destination) {
    return {MoveStatus::blocked, "the state already has something at the target, so a plan would destroy this object"};
  }
  if (chain.implied) return {MoveStatus::ok, "implied by a change of count"};
  return {MoveStatus::unknown, "the move is yet to be made, and only a plan shows what the target wants"};
}

Verdict judge_misplaced(const Misplacement& misplaced, const Summary& object, const Placement& placement) {
  const MoveStatus status = misplaced.crossed ? MoveStatus::crossed : MoveStatus::missing;
  if (misplaced.unwanted) return {status, "no address wants this object any more, and it must make way"};
  const bool only_makes_way = misplaced.below_module == 0 && placement.object_at[misplaced.object] != kNobody &&
                              placement.occupant_fit[misplaced.object].is_perfect() &&
                              !placement.fit[misplaced.slot].held;
  std::string note = object.is_deleted() ? "destroyed here, and created alike there" : "its index has shifted";
  if (only_makes_way) {
    note = "it is like the object that belongs here and nothing holds it, so it takes an address that falls vacant";
  } else if (misplaced.crossed && !object.chain->planned.empty()) {
    note = "it arrives at the wrong address";
  } else if (misplaced.crossed) {
    note = object.chain->spent.empty() ? "unless the swap is meant, the state has it at the wrong address"
                                       : "the state already has it at the wrong address";
  } else if (misplaced.slot != kNobody && placement.fit[misplaced.slot].likeness > 0) {
    note += ", under the same name or key";
  }
  return {status, note, spell(misplaced.target)};
}

Verdict judge_alike(const std::vector<InstanceId>& slots, const Summaries& summaries) {
  std::string note = "nothing tells it from others that are alike; it may belong at ";
  for (std::size_t at = 0; at < std::min(slots.size(), kMaxCandidates); ++at) {
    note.append(at == 0 ? "" : " or ").append(spell(summaries[slots[at]].address));
  }
  // A list of this length may be only a sample.
  return {MoveStatus::ambiguous, slots.size() >= kMaxCandidates ? note + ", among others" : note};
}

Verdict judge_arrival(const Action& action, const Chain& chain, bool stays_by_default) {
  if (action == Action::destroy) {
    return {MoveStatus::dropped, "nothing is declared at the target, so the plan destroys the object"};
  }
  if (action == Action::replace) return {MoveStatus::ok, "the plan replaces it, but it suits no other address better"};
  if (stays_by_default && chain.is_rekeyed()) {
    return {MoveStatus::ok, "others are configured alike and no dependent tells them apart, so a swap would not show"};
  }
  return {MoveStatus::ok, chain.implied ? "implied by a change of count" : ""};
}

}  // namespace

std::optional<Verdict> judge_object(const Workspace& workspace, const Summaries& summaries, const Misplacements& found,
                                    InstanceId object) {
  const Chain& chain = workspace.moves.chain(object);
  const Misplacement* misplaced = found.find(object);
  if (!chain.unplanned.empty()) {
    Verdict verdict = judge_unplanned(workspace.instances[object].action(), chain);
    if (misplaced != nullptr && !misplaced->unwanted) verdict.belongs_at = spell(misplaced->target);
    return verdict;
  }
  if (misplaced != nullptr) return judge_misplaced(*misplaced, summaries[object], found.placement);
  if (const auto swap = found.swaps.find(object); swap != found.swaps.end()) {
    const std::string what = summaries[object].is_changed ? "arguments" : "dependents";
    return Verdict{MoveStatus::ambiguous, "it trades " + what + " with " + spell(summaries[swap->second].address) +
                                              "; unless that is meant, they are crossed"};
  }
  const auto candidates = found.placement.candidates.find(object);
  if (candidates != found.placement.candidates.end() && (!chain.planned.empty() || !summaries[object].is_kept)) {
    return judge_alike(candidates->second, summaries);
  }
  if (chain.planned.empty()) return std::nullopt;
  return judge_arrival(workspace.instances[object].action(), chain, found.placement.stays_by_default[object]);
}

Verdict judge_idle(const Workspace& workspace, const Statement& statement, const std::vector<InstanceId>& arrived) {
  if (statement.in_cycle)
    return {MoveStatus::cyclic, "these blocks lead back to their start, so Terraform refuses to plan"};
  if (!statement.fault.empty()) return {MoveStatus::rejected, "Terraform refuses this block: " + statement.fault};
  if (!has_input(workspace, Origin::plan) && !has_input(workspace, Origin::state)) {
    return {MoveStatus::unknown, "only a plan or a state shows what it matches"};
  }
  const auto is_omitted = [&](InstanceId object) { return workspace.instances[object].actions.empty(); };
  if (workspace.errored && std::all_of(arrived.begin(), arrived.end(), is_omitted)) {
    return {MoveStatus::unknown, "the plan failed before it showed what this block matches"};
  }
  if (arrived.empty()) return {MoveStatus::dead, "it matches nothing"};
  return {MoveStatus::spent, "already in the state"};
}

}  // namespace tfreach::ingest::moves
