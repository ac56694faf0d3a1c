#include "ingest/analysis/preview/static_failures.hpp"

#include <fmt/core.h>

#include <set>

#include "ingest/analysis/validation/validation.hpp"

namespace tfreach::ingest {
namespace {

ValidatedTree to_validate(const Workspace& workspace, TreeEvaluation& evaluation) {
  const auto instances = [&evaluation] {
    std::set<Address> addresses;
    for (const PlannedObject& object : evaluation.instances().objects()) {
      if (object.is_declared) addresses.insert(object.address);
    }
    return addresses;
  };
  return {workspace, evaluation.graph(), instances};
}

// A provider must offer such a move, and few do. No catalogue says which.
void add_moves_between_types(PredictedPlan& plan) {
  std::set<std::pair<std::string, int>> listed;
  for (const Move& move : plan.moves) {
    const std::optional<Address> from = parse_address(move.from);
    const std::optional<Address> to = parse_address(move.to);
    if (!move.pending || !from || !to || from->type == to->type) continue;
    if (from->type == "null_resource" && to->type == "terraform_data") continue;
    if (!listed.emplace(move.place.file, move.place.line).second) continue;
    plan.failures.push_back({move.to, FailureReason::invalid_source, Doubt::provider_fact, move.place,
                             fmt::format("the provider may not move an object from {} to {}", from->type, to->type)});
  }
}

}  // namespace

void add_static_failures(const PlanInputs& inputs, TreeEvaluation& base, TreeEvaluation& edited, bool is_whole,
                         PredictedPlan& plan) {
  const auto former = inputs.base != nullptr ? std::optional(to_validate(*inputs.base, base)) : std::nullopt;
  Validation found = validate_edit(former ? &*former : nullptr, to_validate(inputs.edited, edited), inputs.facts,
                                   inputs.stored.terraform_version);
  if (!is_whole && !found.is_rejected) return;
  if (found.is_rejected) {
    std::erase_if(plan.moves, [](const Move& move) {
      return move.status != MoveStatus::cyclic && move.status != MoveStatus::rejected;
    });
    plan = {.moves = std::move(plan.moves)};
  }
  for (PredictedFailure& failure : found.failures) {
    if (!failure.source.edit.file.empty()) failure.source.edit_workspace = inputs.name;
    plan.failures.push_back(std::move(failure));
  }
  plan.gaps.insert(plan.gaps.end(), found.gaps.begin(), found.gaps.end());
  add_moves_between_types(plan);
}

}  // namespace tfreach::ingest
