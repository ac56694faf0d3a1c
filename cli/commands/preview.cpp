#include "cli/command.hpp"
#include "preview/prediction.hpp"
#include "query/json.hpp"

namespace tfreach::cli {
namespace {

Answer run_preview(Invocation& invocation) {
  const preview::Prediction prediction = preview::predict(
      invocation.session(), {invocation.text("CHECKOUT").value_or("."), invocation.text("--from").value_or(""),
                             invocation.text("--base").value_or("")});
  query::Table effects{{"workspace", "address", "effect", "certainty", "doubt", "argument", "via", "file", "line"}};
  query::Table failures{{"workspace", "address", "reason", "certainty", "detail", "file", "line"}};
  query::Table gaps{{"workspace", "code", "message"}};
  for (const PredictedPlan& plan : prediction.plans) {
    for (const PredictedInstance& one : plan.instances) {
      const std::string_view effect = one.action != Action::no_op ? one.action.word()
                                      : one.importing             ? "import"
                                                                  : "move";
      std::string arguments;
      for (const PredictedChange& change : one.changes) arguments += (arguments.empty() ? "" : " ") + change.path;
      effects.rows.push_back({plan.workspace, to_string(one.address), effect, certainty_given(one.doubt), one.doubt,
                              arguments, one.source.via, one.source.edit.file, one.source.edit.line});
    }
    for (const PredictedFailure& one : plan.failures) {
      failures.rows.push_back({plan.workspace, one.address, one.reason, certainty_given(one.doubt), one.detail,
                               one.place.file, one.place.line});
    }
    for (const Warning& gap : plan.gaps) gaps.rows.push_back({plan.workspace, gap.code, gap.message});
  }
  Answer answer;
  answer.add("effects", std::move(effects)).add("failures", std::move(failures)).add("gaps", std::move(gaps));
  return answer;
}

}  // namespace

Command preview_command() {
  return {
      .name = "preview",
      .summary = "Predict every workspace's plan after an edit",
      .details = "Compares two trees over the stored objects. It needs no state and no credentials, and runs nothing.",
      .examples = {"tfreach preview --base origin/main"},
      .positionals = {{"CHECKOUT", "The edited tree; by default, the current directory", Count::optional}},
      .options = {{"--from", "PATH", "The tree before the edit"}, {"--base", "GIT_REF", "The same, as a revision"}},
      .run = run_preview};
}

}  // namespace tfreach::cli
