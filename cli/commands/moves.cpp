#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/moves/report.hpp"
#include "cli/questions.hpp"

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

Answer run_moves(Invocation& invocation) {
  return answer_to(invocation.session(), query::MovesRequest{invocation.text("SUBJECT")}, invocation.flag("--fix"));
}

}  // namespace

Answer answer_to(query::Session& session, const query::MovesRequest& request, bool text_is_fix) {
  query::Moves moves = query::find_moves(session, request);
  const query::Table chains = chains_table(moves.chains);
  Answer answer{.csv = chains, .findings = std::ranges::any_of(moves.chains, &query::MoveChain::is_fault)};
  answer.add("moves", chains).add("collateral", query::table_of(moves.collateral)).add("fix", fix_cell(moves.fix));
  const GapCount gaps = add_coverage(answer, session, moves.workspaces, moves.gaps);
  answer.renderers["text"] = [moves = std::move(moves), text_is_fix, gaps] {
    return text_is_fix ? render_fix(moves, gaps) : render_moves(moves, gaps);
  };
  return answer;
}

Command moves_command() {
  return {
      .name = "moves",
      .summary = "Check that each moved block takes its object to the right address",
      .details =
          "Shows each chain hop by hop, and compares the object that arrives with what the configuration wants there "
          "and with what its dependents held. It also finds objects that a plan destroys only to create them alike "
          "elsewhere. It changes nothing. With --detailed-exitcode, any verdict but ok, spent, dead and unknown gives "
          "exit status 2.",
      .examples = {"tfreach moves", "tfreach moves network --fix"},
      .positionals = {{"SUBJECT", "Only this workspace, or the moves that touch this address or id", Count::optional}},
      .options = {{"--fix", "", "Print the right moved blocks, or the state commands, with the evidence"}},
      .run = run_moves};
}

}  // namespace tfreach::cli
