#include <algorithm>

#include "cli/blast/gates.hpp"
#include "cli/blast/parts.hpp"
#include "cli/command.hpp"
#include "cli/moves/report.hpp"
#include "cli/preview/report.hpp"
#include "preview/answer.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

preview::Request trees_of(const Invocation& invocation) {
  if (invocation.flag("--from") == invocation.flag("--base")) {
    throw Error(
        ErrorCode::usage,
        "give the tree before the edit either as --base GIT_REF or as --from PATH. See `tfreach preview --help`.");
  }
  return {.checkout = invocation.text("CHECKOUT").value_or("."),
          .from = invocation.text("--from").value_or(""),
          .base = invocation.text("--base").value_or("")};
}

std::set<std::string> found_in_preview(const BlastReport& report, const query::Moves& moves) {
  std::set<std::string> found = found_in(report);
  for (const query::MoveChain& chain : moves.chains) {
    if (chain.is_fault()) found.insert({"bad-move", std::string(enum_name(chain.verdict))});
  }
  return found;
}

bool fails_where_edited(const query::Blast& blast) {
  return std::ranges::any_of(blast.failures, [&](const query::Failure& failure) {
    return failure.certainty == Certainty::certain &&
           std::ranges::count(blast.subject_workspaces, failure.workspace) > 0;
  });
}

void add_renderers(Answer& answer, const std::shared_ptr<const BlastReport>& report,
                   const std::shared_ptr<const preview::Preview>& found, bool text_is_fix) {
  const auto for_people = [report, found] { return preview_report(*report, found->moves, found->workspaces); };
  answer.renderers["text"] = [=] {
    return text_is_fix ? render_fix(found->moves, report->gaps) : render_text(for_people());
  };
  answer.renderers["markdown"] = [=] { return render_markdown(for_people()); };
  answer.renderers["html"] = [=] { return render_html(for_people()); };
  answer.renderers["workspaces"] = [found] {
    std::string names;
    for (const preview::WorkspaceToPlan& workspace : found->workspaces) names += printable(workspace.workspace) + '\n';
    return names;
  };
}

Answer run_preview(Invocation& invocation) {
  const Gates gates(invocation, {"move", "import", "forget", "crossed", "missing", "bad-move"});
  const preview::Request request = trees_of(invocation);
  const auto found = std::make_shared<preview::Preview>(preview::answer(invocation.session(), request));
  const auto report = std::make_shared<BlastReport>(
      BlastReport{.blast = std::move(found->blast), .question = "This edit", .is_of_edit = true});
  const query::Blast& blast = report->blast;
  report->more_tallies = tallies_of_edit(blast, found->moves, found->workspaces);

  Answer answer;
  const std::string format = invocation.format();
  add_blast(answer, report, format == "csv");
  if (format != "csv") {
    add_moves(answer, found->moves);
    answer.add("workspaces", query::table_of(found->workspaces)).add("notes", query::json_array(found->notes));
  }
  report->gaps = add_coverage(answer, invocation.session(), blast.workspaces, blast.gaps);
  answer.notes.insert(answer.notes.end(), found->notes.begin(), found->notes.end());
  report->notes = answer.notes;
  add_renderers(answer, report, found, invocation.flag("--fix"));
  if (format == "csv" || format == "workspaces") {
    add_warnings(answer, blast);
    for (const query::MoveChain& chain : found->moves.chains) {
      if (chain.is_fault()) answer.notes.push_back("Warning: " + warning_of(chain));
    }
  }
  // A job that plans each name would take an empty list for a proof.
  if (format == "workspaces" && found->workspaces.empty() && report->gaps) {
    answer.notes.emplace_back("Cannot tell which workspaces need a plan: a gap could hide one, and names none.");
    answer.failed = true;
  }
  answer.findings = !blast.effects.empty() || !blast.failures.empty() ||
                    std::ranges::any_of(found->moves.chains, &query::MoveChain::is_fault);
  gates.judge(answer, found_in_preview(*report, found->moves));
  if (gates && !answer.findings && fails_where_edited(blast)) {
    answer.notes.emplace_back(
        "--fail-on: an edit whose own plan fails cannot pass, as the failure hides what follows it.");
    answer.failed = true;
  }
  return answer;
}

}  // namespace

Command preview_command() {
  return {
      .name = "preview",
      .summary = "Predict every workspace's plan after an edit",
      .details =
          "Evaluates the tree before the edit and the tree after it over the stored objects, and gives what "
          "`terraform plan` would then print in each workspace: those that the edit touches, and those that read "
          "them. It also finds the plans that would fail, the moved blocks that are crossed or missing, and the ids "
          "that are left dangling. It needs no state and no credentials, runs nothing from either tree, and shows no "
          "value that the store would not keep.\n\n"
          "-/+ and +/- replace, ~ updates, + creates, - destroys, <= defers a read, -> only moves, <- imports, . "
          "forgets, and ! marks a dangling id, which no plan will mend. Workspaces that change alike are shown "
          "once.\n\n"
          "--format markdown fits one comment on a pull request. --format workspaces prints those that need a real "
          "plan, one a line, in the order of applying; that includes any in which a gap could hide a change. If a "
          "gap leaves that list empty, the exit status is 1.",
      .examples = {"tfreach preview --base origin/main", "tfreach preview infra --from ../main/infra",
                   "tfreach preview --base origin/main --format markdown --fail-on stateful,failure,bad-move",
                   "tfreach preview --base origin/main --format workspaces", "tfreach preview --base HEAD --fix"},
      .positionals = {{"CHECKOUT", "The edited tree; by default, the current directory", Count::optional}},
      .options = {{"--base", "GIT_REF", "The tree before the edit, as a revision of that checkout"},
                  {"--from", "PATH", "The tree before the edit, as a directory"},
                  {"--fail-on", "LIST",
                   "Exit with 1 (2 under --detailed-exitcode) on any of these, certain or possible: replace, update, "
                   "read, delete, create, move, import, forget, dangling, stateful, failure, gap; a move that is "
                   "crossed or missing; bad-move, for those and any other fault of a move. With any of them, a plan of "
                   "an edited workspace that surely fails gives 1"},
                  {"--fix", "", "Print the right moved blocks instead, with the evidence"}},
      .formats = {"markdown", "html", "workspaces"},
      .run = run_preview};
}

}  // namespace tfreach::cli
