#include "ingest/analysis/apply/apply_cycles.hpp"

#include <algorithm>
#include <set>

#include "ingest/analysis/apply/loops.hpp"
#include "ingest/analysis/apply/order.hpp"
#include "ingest/analysis/apply/way_out.hpp"
#include "ingest/workspace/terraform_version.hpp"

namespace tfreach::ingest {
namespace {

// Here "the flag" is `create_before_destroy`. For up to `kMaxCombined` blocks whose flag is guessed, every combination
// is tried. For more, the tries are none of them, all of them, and each of the first `kMaxAlone` by itself.
constexpr std::size_t kMaxCombined = 4;
constexpr std::size_t kMaxAlone = 16;

// The flag spreads to dependencies, so a state that has it on these blocks has it on all that they list.
std::set<NodeId> with_recorded(const PlannedApply& plan, const std::set<NodeId>& blocks) {
  std::set<NodeId> all = blocks;
  for (const ApplyObject& object : plan.objects) {
    if (blocks.contains(object.block)) all.insert(object.recorded.begin(), object.recorded.end());
  }
  return all;
}

std::vector<std::set<NodeId>> choices_among(const std::set<NodeId>& blocks) {
  std::vector<std::set<NodeId>> choices(1);
  if (blocks.size() > kMaxCombined) choices.push_back(blocks);
  for (const NodeId block : blocks) {
    const std::size_t extended = blocks.size() > kMaxCombined ? 1 : choices.size();
    for (std::size_t index = 0; index < extended; ++index) {
      std::set<NodeId> choice = choices[index];
      choice.insert(block);
      choices.push_back(std::move(choice));
    }
    if (choices.size() >= kMaxAlone + 2) break;  // besides none and all
  }
  return choices;
}

// Whether the loops would be others if the guessed flags were wrong.
bool depends_on_guesses(const PlannedApply& plan, std::size_t steps_in_loops) {
  std::set<NodeId> guessed;
  for (const ObjectChange& change : plan.changes) {
    if (change.is_guess) guessed.insert(plan.block_of(change));
  }
  // The flag only orders removing against making.
  const auto makes = [](const ObjectChange& change) { return change.makes.has_value(); };
  if (guessed.empty() || std::ranges::none_of(plan.changes, makes)) return false;
  return std::ranges::any_of(choices_among(guessed), [&](const std::set<NodeId>& choice) {
    const std::set<NodeId> flagged = with_recorded(plan, choice);
    ObjectChanges changes = plan.changes;
    for (ObjectChange& change : changes) {
      if (change.is_guess) change.create_before_destroy = flagged.contains(plan.block_of(change));
    }
    return count_steps_in_loops(order_apply(plan, changes)) != steps_in_loops;
  });
}

// Terraform 1.16 spreads create_before_destroy along the state's dependencies too, which undoes many loops.
bool depends_on_release(const PlannedApply& plan, bool found_loop) {
  std::set<NodeId> flagged;
  for (const ObjectChange& change : plan.changes) {
    if (change.create_before_destroy) flagged.insert(plan.block_of(change));
  }
  if (flagged.empty()) return false;
  if (found_loop) return true;
  flagged = with_recorded(plan, flagged);
  ObjectChanges changes = plan.changes;
  for (ObjectChange& change : changes) change.create_before_destroy = flagged.contains(plan.block_of(change));
  return count_steps_in_loops(order_apply(plan, changes)) > 0;
}

// Every loop at apply passes through a removal.
bool can_loop(const Workspace& workspace) {
  const auto removes = [](const RecordedInstance& instance) {
    const Action action = instance.action();
    return action == Action::destroy || action == Action::replace || action == Action::forget;
  };
  return std::ranges::any_of(workspace.instances, removes);
}

std::optional<ApplyDoubt> missing_input(const Workspace& workspace) {
  const auto is_pending = [](const RecordedInstance& instance) { return instance.action().is_pending(); };
  if (std::ranges::count_if(workspace.instances, is_pending) < 2) return std::nullopt;
  if (!workspace.has_state_objects) return ApplyDoubt::no_dependencies;
  const bool has_edges = has_input(workspace, Origin::source) || !workspace.graphs.empty();
  return has_edges ? std::nullopt : std::optional(ApplyDoubt::no_source);
}

}  // namespace

ApplyCycles find_apply_cycles(const PlannedApply& plan) {
  const ApplyOrder order = order_apply(plan, plan.changes);
  ApplyCycles found{explain_loops(plan, order)};
  if (!found.steps.empty()) found.targets = find_way_out(plan);
  if (depends_on_guesses(plan, count_steps_in_loops(order))) found.doubt = ApplyDoubt::no_raw_state;
  return found;
}

ApplyCycles find_apply_cycles(const Workspace& workspace, const DeclaredGraph& graph) {
  ApplyCycles found;
  if (can_loop(workspace)) {
    const PlannedApply plan = planned_apply(workspace, graph);
    found = find_apply_cycles(plan);
    const bool is_newer = !workspace.terraform_version.empty() && !is_before(workspace.terraform_version, 1, 16, 0);
    if (is_newer && depends_on_release(plan, !found.steps.empty())) found.doubt = ApplyDoubt::other_rules;
    if (const auto missing = missing_input(workspace)) found.doubt = missing;
  }
  for (const StepGraph& steps : workspace.graphs) {
    if (found.steps.empty()) found.steps = steps.apply_cycles;
  }
  return found;
}

}  // namespace tfreach::ingest
