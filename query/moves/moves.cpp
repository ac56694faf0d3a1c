#include "query/moves/moves.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "query/history/name.hpp"
#include "query/moves/collateral.sql.hpp"
#include "query/moves/evidence.sql.hpp"
#include "query/moves/fix_steps.sql.hpp"
#include "query/moves/hops.sql.hpp"
#include "query/subject.hpp"

namespace tfreach::query {
namespace {

using Key = std::pair<std::string, std::int64_t>;  // a workspace, and a number in it

Key key_of(const Row& row, std::string_view column) { return {row["workspace"].text(), row[column].integer()}; }

Moves load(Session& session, const std::optional<std::string>& workspace) {
  const Parameters parameters{{"workspace", workspace}};
  Moves moves{workspace};
  std::map<Key, std::size_t> positions;
  const Table hops = session.ask(embedded::hops_sql, parameters);
  for (const Row hop : hops) {
    if (positions.try_emplace(key_of(hop, "chain"), moves.chains.size()).second) {
      moves.chains.push_back({hop["workspace"].text(), hop["chain"].integer(), hop["status"].text(), hop["cloud_id"],
                              hop["belongs_at"], hop["note"], hop["pending"].integer() != 0});
    }
    moves.chains.back().hops.rows.push_back({hop["from_address"], hop["to_address"], hop["file"], hop["line"]});
  }
  const Table arguments = session.ask(embedded::evidence_sql, parameters);
  for (const Row row : arguments) {
    moves.chains[positions.at(key_of(row, "chain"))].arguments.rows.push_back({row["name"], row["has"], row["wanted"]});
  }
  moves.collateral = session.ask(embedded::collateral_sql, parameters);
  moves.fix = session.ask(embedded::fix_steps_sql, parameters);
  return moves;
}

bool touches(const MoveChain& chain, const std::string& name) {
  const auto is_named = [&](const Cell& address) { return lies_within(address.text(), name); };
  return chain.cloud_id.text() == name || is_named(chain.belongs_at) ||
         std::any_of(chain.hops.rows.begin(), chain.hops.rows.end(),
                     [&](const std::vector<Cell>& hop) { return is_named(hop[0]) || is_named(hop[1]); });
}

void keep_rows(Table& table, std::string_view column, const std::set<Key>& kept) {
  Table narrowed{table.columns};
  for (const Row row : table) {
    if (kept.contains(key_of(row, column))) narrowed.rows.push_back(table.rows[row.index]);
  }
  table = std::move(narrowed);
}

void narrow(Moves& moves, const std::string& name) {
  std::set<Key> chains;
  for (const MoveChain& chain : moves.chains) {
    if (touches(chain, name)) chains.emplace(chain.workspace, chain.number);
  }
  std::set<Key> groups;
  for (const Row step : moves.fix) {
    if (chains.contains(key_of(step, "chain"))) groups.insert(key_of(step, "fix_group"));
  }
  keep_rows(moves.fix, "fix_group", groups);
  for (const Row step : moves.fix) chains.insert(key_of(step, "chain"));
  keep_rows(moves.collateral, "chain", chains);
  std::erase_if(moves.chains, [&](const MoveChain& chain) {
    return !chains.contains({chain.workspace, chain.number});
  });
}

}  // namespace

Moves find_moves(Session& session, const std::optional<std::string>& subject) {
  if (!subject) return load(session, std::nullopt);
  if (find_subjects(session, *subject).empty()) {
    const Name name = read_name(session, *subject);
    Moves moves = load(session, name.workspace);
    narrow(moves, name.text);
    if (!moves.chains.empty()) return moves;
  }
  const Subject found = resolve_subject(session, *subject);
  Moves moves = load(session, found.workspace);
  if (found.kind != Subject::Kind::workspace) narrow(moves, found.address);
  return moves;
}

}  // namespace tfreach::query
