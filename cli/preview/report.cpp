#include "cli/preview/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

// The gravest things that a group of workspaces can have, in order. The kinds of effect come after them.
enum Rank : int { kLosesData, kMayLoseData, kPlanFails, kMoveGoesWrong, kFirstKindOfEffect };

// `2 moves crossed`, for each verdict that is a fault
std::vector<std::string> tallies_of_moves(const query::Moves& moves) {
  std::map<MoveStatus, std::size_t> counts;
  for (const query::MoveChain& chain : moves.chains) {
    if (chain.is_fault()) ++counts[chain.verdict];
  }
  std::vector<std::string> tallies;
  tallies.reserve(counts.size());
  for (const auto& [verdict, count] : counts)
    tallies.push_back(fmt::format("{} {}", counted(count, "move"), enum_name(verdict)));
  return tallies;
}

bool surely_fails(const AlikeWorkspaces& group) {
  return std::ranges::count(group.failures, Certainty::certain, &query::Failure::certainty) > 0;
}

}  // namespace

std::vector<std::string> tallies_of_edit(const query::Blast& blast, const query::Moves& moves,
                                         const std::vector<preview::WorkspaceToPlan>& workspaces) {
  std::vector<std::string> tallies = tallies_of_moves(moves);
  std::set<std::string_view> only_outputs;
  for (const preview::WorkspaceToPlan& workspace : workspaces) {
    if (workspace.reason == preview::PlanReason::outputs) only_outputs.insert(workspace.workspace);
  }
  const auto outputs = std::ranges::count_if(blast.effects, [&](const query::Effect& effect) {
    return effect.kind == query::EffectKind::change && only_outputs.contains(effect.workspace);
  });
  if (outputs > 0) {
    tallies.push_back(fmt::format("{} {} in {} with no other change", counted(outputs, "output"),
                                  outputs == 1 ? "changes" : "change", counted(only_outputs.size(), "workspace")));
  }
  return tallies;
}

std::string summary_of(const PreviewReport& report, const AlikeWorkspaces& group) {
  const std::span<const query::Effect> effects = report.effects_of(group);
  std::vector<std::string> parts = tallies_of_moves(group.moves);
  const std::string kinds = tally_of_kinds(report.once, effects);
  if (!effects.empty()) parts.insert(parts.begin(), kinds.empty() ? "only outputs change" : kinds);
  if (!group.failures.empty()) parts.emplace_back(surely_fails(group) ? "the plan fails" : "the plan may fail");
  if (parts.empty()) {
    const bool has_gap = std::ranges::count(report.to_plan, group.names.front()) > 0;
    return has_gap ? "cannot tell, because of a gap" : "no change";
  }
  return fmt::format("{}{}", group.names.size() > 1 ? "each: " : "", fmt::join(parts, "; "));
}

std::string warning_of(const query::MoveChain& chain) {
  const query::MoveHop& hop = chain.hops.back();
  const bool has_block = hop.file.has_value();
  std::string text = fmt::format("{}: the move of {}{} is {}", chain.workspace, chain.from(),
                                 has_block ? " to " + chain.to() : "", enum_name(chain.verdict));
  if (has_block) text += " (" + wording_of(Place{*hop.file, hop.line.value_or(0)}) + ')';
  if (chain.belongs_at) return text + ": it belongs at " + *chain.belongs_at;
  return chain.note ? text + ": " + *chain.note : text;
}

std::string members_of(const AlikeWorkspaces& group) {
  if (group.label == some_of(group.names, group.names.size())) return "";
  return fmt::format("These {} change alike: {}", group.names.size(), fmt::join(group.names, ", "));
}

int rank_of(const query::Effect& effect) {
  using enum query::EffectKind;
  if (effect.stateful) return effect.doubt ? kMayLoseData : kLosesData;
  constexpr query::EffectKind kOrder[] = {destroy, replace, dangling, forget, update, create, import, move, read};
  return kFirstKindOfEffect + static_cast<int>(std::ranges::find(kOrder, effect.kind) - std::begin(kOrder));
}

std::vector<const AlikeWorkspaces*> worst_first(const PreviewReport& report) {
  std::multimap<int, const AlikeWorkspaces*> ranked;
  for (const AlikeWorkspaces& group : report.groups) {
    int rank = std::numeric_limits<int>::max();
    for (const query::Effect& effect : report.effects_of(group)) rank = std::min(rank, rank_of(effect));
    if (std::ranges::any_of(group.moves.chains, &query::MoveChain::is_fault)) rank = kMoveGoesWrong;
    if (!group.failures.empty()) rank = kPlanFails;
    if (!group.losses.empty()) rank = group.is_loss_sure ? kLosesData : kMayLoseData;
    ranked.emplace(rank, &group);
  }
  std::vector<const AlikeWorkspaces*> groups;
  groups.reserve(ranked.size());
  for (const auto& [rank, group] : ranked) groups.push_back(group);
  return groups;
}

std::string render_html(const PreviewReport& report) {
  BlastReport page = report.once;
  std::vector<std::string> warnings;
  for (const AlikeWorkspaces* group : worst_first(report)) {
    if (const std::string members = members_of(*group); !members.empty()) page.notes.push_back(printable(members));
    if (!group->losses.empty()) {
      warnings.push_back(fmt::format("{} data: {}: {}", group->is_loss_sure ? "Loses" : "May lose", group->label,
                                     some_of(group->losses)));
    }
    for (const query::MoveChain& chain : group->moves.chains) {
      if (chain.is_fault()) warnings.push_back(warning_of(chain));
    }
  }
  return render_html(page, {report.headline, report.to_plan, warnings});
}

}  // namespace tfreach::cli
