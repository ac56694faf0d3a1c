#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/moves/report.hpp"
#include "cli/questions.hpp"

namespace tfreach::cli {
namespace {

Answer run_moves(Invocation& invocation) {
  return answer_to(invocation.session(), query::MovesRequest{invocation.text("SUBJECT")}, invocation.flag("--fix"));
}

}  // namespace

Answer answer_to(query::Session& session, const query::MovesRequest& request, bool text_is_fix) {
  query::Moves moves = query::find_moves(session, request);
  Answer answer{.findings = std::ranges::any_of(moves.chains, &query::MoveChain::is_fault)};
  add_moves(answer, moves);
  answer.csv = std::get<query::Table>(answer.parts.front().second);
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
