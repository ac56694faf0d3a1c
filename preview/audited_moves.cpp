#include "preview/audited_moves.hpp"

#include <algorithm>
#include <map>

namespace tfreach::preview {
namespace {

std::optional<std::string> unless_empty(const std::string& text) {
  return text.empty() ? std::nullopt : std::optional(text);
}

std::optional<int> line_at(const Place& place) { return place.file.empty() ? std::nullopt : std::optional(place.line); }

bool uses_opentofu(query::Session& session, const std::string& workspace) {
  const auto* sql =
      "SELECT 1 FROM workspace CROSS JOIN _instance AS instance"
      " ON instance.id BETWEEN workspace.id << 32 AND (workspace.id << 32) + 0xffffffff"
      " WHERE name = :name AND provider LIKE 'registry.opentofu.org/%' LIMIT 1";
  return !session.look_up(sql, {{"name", workspace}}).empty();
}

void add_chains(const PredictedPlan& plan, query::Moves& moves) {
  std::vector<Move> hops = plan.moves;
  std::ranges::stable_sort(hops, {}, &Move::hop);
  std::map<int, query::MoveChain> chains;
  for (const Move& hop : hops) {
    query::MoveChain chain{
        plan.workspace,         hop.chain,  hop.status, unless_empty(hop.cloud_id), unless_empty(hop.belongs_at),
        unless_empty(hop.note), hop.pending};
    chains.try_emplace(hop.chain, std::move(chain))
        .first->second.hops.push_back({hop.from, hop.to, unless_empty(hop.place.file), line_at(hop.place)});
  }
  for (const MoveArgument& argument : plan.move_arguments) {
    if (const auto chain = chains.find(argument.chain); chain != chains.end())
      chain->second.arguments.push_back({argument.name, unless_empty(argument.has), unless_empty(argument.wanted)});
  }
  for (auto& [number, chain] : chains) moves.chains.push_back(std::move(chain));
}

}  // namespace

query::Moves audited_moves(query::Session& session, const std::vector<PredictedPlan>& plans) {
  query::Moves moves;
  for (const PredictedPlan& plan : plans) {
    add_chains(plan, moves);
    for (const MoveCollateral& change : plan.move_collateral)
      moves.collateral.push_back({plan.workspace, change.address, change.chain, change.action});
    const bool is_opentofu = !plan.move_fixes.empty() && uses_opentofu(session, plan.workspace);
    for (const MoveFix& fix : plan.move_fixes) {
      moves.fix.push_back({plan.workspace, fix.from, fix.chain, fix.group, fix.action, unless_empty(fix.module),
                           unless_empty(fix.to), unless_empty(fix.old_to), unless_empty(fix.place.file),
                           line_at(fix.place), is_opentofu});
    }
  }
  return moves;
}

}  // namespace tfreach::preview
