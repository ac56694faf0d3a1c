// The audit of moves as JSON has it.
#include "cli/moves/report.hpp"

namespace tfreach::cli {
namespace {

query::Table chains_table(const std::vector<query::MoveChain>& chains) {
  query::Table table{{"workspace", "from", "to", "chain", "cloud_id", "verdict", "belongs_at", "pending", "note",
                      "number", "hops", "arguments"}};
  for (const query::MoveChain& chain : chains) {
    std::vector<std::string> addresses;
    if (chain.hops.size() > 1 || chain.from() != chain.to()) addresses.push_back(chain.from());
    for (const query::MoveHop& hop : chain.hops) addresses.push_back(hop.to);
    table.rows.push_back({chain.workspace, chain.from(), chain.to(), query::json_array(addresses), chain.cloud_id,
                          chain.verdict, chain.belongs_at, chain.pending, chain.note, chain.chain,
                          query::cell_from(chain.hops), query::cell_from(chain.arguments)});
  }
  return table;
}

query::Cell fix_cell(const std::vector<query::FixStep>& fix) {
  using enum FixAction;
  query::Table moved{{"from", "to", "workspace", "module"}};
  query::Table blocks{{"workspace", "action", "module", "file", "line", "from", "old_to", "to"}};
  for (const query::FixStep& step : fix) {
    if (step.action == add || step.action == correct)
      moved.rows.push_back({step.from, step.to, step.workspace, step.module});
    if (step.action == add || step.action == state_mv) continue;
    blocks.rows.push_back(
        {step.workspace, step.action, step.module, step.file, step.line, step.from, step.old_to, step.to});
  }
  return query::json_object({{"moved", query::json_array(moved)},
                             {"commands", query::json_array(state_commands(fix))},
                             {"blocks", query::json_array(blocks)}});
}

}  // namespace

void add_moves(Answer& answer, const query::Moves& moves) {
  answer.add("moves", chains_table(moves.chains));
  answer.add("collateral", query::table_of(moves.collateral)).add("fix", fix_cell(moves.fix));
}

}  // namespace tfreach::cli
