#include "ingest/analysis/preview/predicted_moves.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/moves/audit.hpp"
#include "ingest/analysis/preview/written_plan.hpp"

namespace tfreach::ingest {
namespace {

// Many instances can share one large value, which costs evaluation nothing and the audit its size for each.
constexpr std::size_t kMaxAuditedSize = 10'000'000;

using MoveEnds = std::set<std::pair<std::string, std::string>>;

// The `moved` blocks that the edit writes. Those of a module that it calls anew are the module's own history.
MoveEnds new_moved_blocks(const PlanInputs& inputs) {
  if (inputs.base == nullptr) return {};
  const auto ends_of = [](const moves::Statement& block) {
    return std::pair(moves::spell(moves::joined(block.scope, block.from)),
                     moves::spell(moves::joined(block.scope, block.to)));
  };
  std::set<moves::Steps> scopes;
  for (const Module& module : inputs.base->configuration.modules) scopes.insert(moves::steps_of(module.path));
  MoveEnds blocks;
  for (const moves::Statement& block : inputs.edited.moves.statements().all()) {
    if (scopes.contains(block.scope)) blocks.insert(ends_of(block));
  }
  for (const moves::Statement& block : inputs.base->moves.statements().all()) blocks.erase(ends_of(block));
  return blocks;
}

// Without a move, an object is only out of place if another address of its type changes too.
bool may_misplace(const PredictedPlan& plan) {
  std::set<std::string_view> types;
  return std::ranges::any_of(plan.instances, [&](const PredictedInstance& instance) {
    if (instance.is_pending || instance.address.kind != NodeKind::resource) return false;
    return instance.previous_address || !types.insert(instance.address.type).second;
  });
}

std::size_t size_of_arguments(const std::deque<ExistingObject>& existing, const std::deque<PlannedObject>& declared) {
  std::size_t size = 0;
  for (const PlannedObject& object : declared) size += object.body.arguments.size();
  for (const ExistingObject& object : existing)
    size += object.in_base != nullptr ? object.in_base->body.arguments.size() : 0;
  return size;
}

void drop_idle_as_before(std::vector<Move>& moves, const MoveEnds& written) {
  std::set<int> of_interest;
  for (const Move& move : moves) {
    const bool is_idle = move.status == MoveStatus::spent || move.status == MoveStatus::dead ||
                         (move.status == MoveStatus::unknown && !move.pending);
    if (!is_idle || written.contains({move.from, move.to})) of_interest.insert(move.chain);
  }
  std::erase_if(moves, [&](const Move& move) { return !of_interest.contains(move.chain); });
}

// The verdict `ok` says that no other address suits the object better. That can be said only if its values are known.
void doubt_unchecked(std::vector<Move>& moves, const WrittenPlan& written) {
  std::set<int> unchecked;
  for (const Move& move : moves) {
    if (move.status == MoveStatus::ok && written.unchecked.contains(move.to)) unchecked.insert(move.chain);
  }
  for (Move& move : moves) {
    if (!unchecked.contains(move.chain)) continue;
    move.status = MoveStatus::unknown;
    move.note = "the store does not hold the values that would show whether it belongs there";
  }
}

}  // namespace

void audit_predicted_moves(const PlanInputs& inputs, const std::deque<ExistingObject>& existing,
                           const std::deque<PlannedObject>& declared, PredictedPlan& plan) {
  const MoveEnds new_blocks = new_moved_blocks(inputs);
  if (!may_misplace(plan) && new_blocks.empty()) return;
  if (size_of_arguments(existing, declared) > kMaxAuditedSize) {
    plan.gaps.push_back(
        {"evaluation-limit", "its arguments are too large to audit its moves. Run `tfreach moves` on its plan"});
    return;
  }
  const WrittenPlan written = write_plan(inputs, existing, declared, plan);
  const auto is_stored = [&](InstanceId /*instance*/, const std::string& /*path*/, std::string_view value) {
    return written.stored_texts.contains(value);
  };
  MoveAudit audit = audit_moves(written.workspace, written.flows, written.cloud_ids, is_stored);
  drop_idle_as_before(audit.moves, new_blocks);
  doubt_unchecked(audit.moves, written);
  plan.moves = std::move(audit.moves);
  plan.move_arguments = std::move(audit.arguments);
  plan.move_collateral = std::move(audit.collateral);
  plan.move_fixes = std::move(audit.fixes);
}

}  // namespace tfreach::ingest
