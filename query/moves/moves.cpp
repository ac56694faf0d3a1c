#include "query/moves/moves.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "query/address_pattern.hpp"
#include "query/moves/collateral.sql.hpp"
#include "query/moves/fix_steps.sql.hpp"
#include "query/moves/hops.sql.hpp"
#include "query/moves/telling_arguments.sql.hpp"
#include "query/subject.hpp"

namespace tfreach::query {
namespace {

using NumberInWorkspace = std::pair<std::string, std::int64_t>;

Moves load_moves(Session& session, const std::optional<std::string>& workspace) {
  const Parameters parameters{{"workspace", workspace}};
  Moves moves;
  if (workspace) moves.workspaces = {*workspace};
  std::map<NumberInWorkspace, std::size_t> positions;
  const Table hop_rows = session.ask(embedded::hops_sql, parameters);
  const std::vector<MoveHop> hops = rows_as<MoveHop>(hop_rows);
  auto hop = hops.begin();
  for (MoveChain& chain : rows_as<MoveChain>(hop_rows)) {
    if (positions.try_emplace({chain.workspace, chain.chain}, moves.chains.size()).second)
      moves.chains.push_back(std::move(chain));
    moves.chains.back().hops.push_back(*hop++);
  }
  const Table argument_rows = session.ask(embedded::telling_arguments_sql, parameters);
  const std::vector<TellingArgument> arguments = rows_as<TellingArgument>(argument_rows);
  for (const Row row : argument_rows)
    moves.chains[positions.at({row["workspace"].text(), row["chain"].integer()})].arguments.push_back(
        arguments[row.index]);
  moves.collateral = rows_as<CollateralChange>(session.ask(embedded::collateral_sql, parameters));
  moves.fix = rows_as<FixStep>(session.ask(embedded::fix_steps_sql, parameters));
  for (const LatestExport& latest : latest_exports(session, moves.workspaces)) {
    if (!latest.inputs.plan) moves.gaps.push_back({Gap::Code::moves_need_plan, latest.workspace});
    if (latest.has_partial_plan()) moves.gaps.push_back({Gap::Code::moves_need_whole_plan, latest.workspace});
    if (!latest.inputs.source) moves.gaps.push_back({Gap::Code::moves_need_source, latest.workspace});
  }
  append(moves.gaps, warning_gaps(session, topic::kPending | topic::kObjects | topic::kSource, moves.workspaces));
  return moves;
}

// The name is an address or a cloud id.
bool touches(const MoveChain& chain, const std::string& name) {
  const std::optional<Address> pattern = parse_address(name);
  const auto is_named = [&](const std::string& address) { return pattern && is_named_by(*pattern, address); };
  return chain.cloud_id == name || is_named(chain.belongs_at.value_or("")) ||
         std::ranges::any_of(chain.hops, [&](const MoveHop& hop) { return is_named(hop.from) || is_named(hop.to); });
}

// Keeps the chains that touch the name, and those that have to be fixed together with them.
void narrow(Moves& moves, const std::string& name) {
  std::set<NumberInWorkspace> chains;
  std::set<NumberInWorkspace> groups;
  const auto is_left_out = [&](const auto& row) { return !chains.contains({row.workspace, row.chain}); };
  for (const MoveChain& chain : moves.chains) {
    if (touches(chain, name)) chains.emplace(chain.workspace, chain.chain);
  }
  for (const FixStep& step : moves.fix) {
    if (!is_left_out(step)) groups.emplace(step.workspace, step.fix_group);
  }
  std::erase_if(moves.fix, [&](const FixStep& step) { return !groups.contains({step.workspace, step.fix_group}); });
  for (const FixStep& step : moves.fix) chains.emplace(step.workspace, step.chain);
  std::erase_if(moves.collateral, is_left_out);
  std::erase_if(moves.chains, is_left_out);
}

}  // namespace

Moves find_moves(Session& session, const MovesRequest& request) {
  if (!request.subject) return load_moves(session, std::nullopt);
  if (find_subjects(session, *request.subject).empty()) {
    const SubjectName name = read_subject_name(session, *request.subject);
    Moves moves = load_moves(session, name.workspace);
    narrow(moves, name.text);
    if (!moves.chains.empty()) return moves;
  }
  const Subject found = resolve_subject(session, *request.subject);
  Moves moves = load_moves(session, found.workspace);
  if (found.kind != Subject::Kind::workspace) narrow(moves, found.address);
  return moves;
}

}  // namespace tfreach::query
