#include <fmt/format.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kShortRevision = 7;  // as Git abbreviates a commit

// Adds a column, unless it is empty for every workspace.
template <typename Text>
void add_column_if_known(query::Table& table, const char* name, const std::vector<query::WorkspaceStatus>& workspaces,
                         Text text_of) {
  if (std::all_of(workspaces.begin(), workspaces.end(), [&](const auto& one) { return text_of(one).empty(); })) return;
  table.columns.emplace_back(name);
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    const std::string text = text_of(workspaces[index]);
    table.rows[index].emplace_back(text.empty() ? "-" : text);
  }
}

std::string render_status(const std::vector<query::WorkspaceStatus>& workspaces) {
  if (workspaces.empty()) return "The store holds no workspace.\n";
  query::Table table{
      {"workspace", "captured", "age", "inputs", "terraform", "instances", "pending", "plan", "reproduced"}};
  std::string warnings;
  for (const query::WorkspaceStatus& one : workspaces) {
    const char* plan = one.errored ? "errored" : one.complete ? "complete" : "partial";
    const std::string reproduced =
        one.arguments_checked ? fmt::format("{}/{}", one.arguments_reproduced.value_or(0), *one.arguments_checked)
                              : "-";
    table.rows.push_back({one.workspace, one.captured_at, format_duration(one.age),
                          fmt::to_string(fmt::join(one.inputs.names(), ",")), one.terraform_version, one.instances,
                          one.inputs.plan ? query::Cell(one.pending) : "-", one.inputs.plan ? plan : "-", reproduced});
    for (const auto& [workspace, code, message] : one.warnings) {
      warnings += fmt::format("{} {}: {} [{}]\n", paint(Style::yellow, "Warning:"), printable(workspace),
                              printable_lines(message), printable(code));
    }
  }
  const auto lies_elsewhere = [](const auto& one) { return one.root && one.root != one.workspace && one.root != "."; };
  if (std::any_of(workspaces.begin(), workspaces.end(), lies_elsewhere))
    add_column_if_known(table, "root", workspaces, [](const auto& one) { return one.root.value_or(""); });
  add_column_if_known(table, "owner", workspaces, [](const auto& one) { return one.owner.value_or(""); });
  // A plan may well be of another commit than the checkout.
  add_column_if_known(table, "revision", workspaces, [](const auto& one) {
    return one.inputs.plan ? "" : one.revision.value_or("").substr(0, kShortRevision);
  });
  return render_table(table) + (warnings.empty() ? "" : '\n' + warnings);
}

}  // namespace

Answer answer_to(query::Session& session, const query::StatusRequest& request) {
  std::vector<query::WorkspaceStatus> workspaces = query::status(session, request);
  Answer answer;
  query::Table table = query::table_of(workspaces);
  table.columns.insert(table.columns.end(), {"warnings", "age_seconds"});
  for (std::size_t index = 0; index < table.size(); ++index) {
    const query::WorkspaceStatus& one = workspaces[index];
    table.rows[index].push_back(query::json_array(query::table_of(one.warnings).select({"code", "message"})));
    table.rows[index].emplace_back(one.age / 1000);
    answer.findings = answer.findings || !one.warnings.empty();
  }
  // Newer columns come last, so that the others keep their places in a CSV file.
  answer.add("workspaces",
             table.select({"workspace", "captured_at", "inputs", "terraform_version", "errored", "complete",
                           "instances", "pending", "warnings", "age_seconds", "arguments_checked",
                           "arguments_reproduced", "root", "owner", "repository", "revision"}));
  add_coverage(answer, session, request.workspaces, gaps_in(session, query::topic::kObjects, request.workspaces));
  answer.notes.clear();  // the table and its warnings say all that
  answer.renderers["text"] = [workspaces = std::move(workspaces)] { return render_status(workspaces); };
  return answer;
}

Command status_command() {
  return {
      .name = "status",
      .summary = "List the workspaces, with the age, inputs and warnings of each",
      .details =
          "`pending` counts the instances that the plan would change or read. `reproduced` counts the arguments that "
          "the source gives the value that is recorded, of those that could be compared. A warning is a finding.",
      .examples = {"tfreach status", "tfreach status --at yesterday network"},
      .positionals = {{"WORKSPACE", "Only these workspaces", Count::any}},
      .run = [](Invocation& call) { return answer_to(call.session(), query::StatusRequest{call.texts("WORKSPACE")}); },
  };
}

}  // namespace tfreach::cli
