#include "query/status.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "cli/writer.hpp"
#include "query/coverage.hpp"

namespace tfreach::cli {
namespace {

std::string render(const query::Table& status, const query::Table& warnings) {
  if (status.empty()) return "The store holds no workspace.\n";
  query::Table table{
      .columns = {"workspace", "captured", "age", "inputs", "terraform", "instances", "pending", "plan"}};
  for (const query::Row row : status) {
    std::string inputs = row["inputs"].text();
    std::erase_if(inputs, [](char byte) { return byte == '[' || byte == ']' || byte == '"'; });
    const bool planned = inputs.starts_with("plan");
    const char* plan = row["errored"].integer() != 0    ? "errored"
                       : row["complete"].integer() == 0 ? "partial"
                                                        : "complete";
    table.rows.push_back({row["workspace"], row["captured_at"], format_duration(row["age_seconds"].integer() * 1000),
                          inputs, row["terraform_version"], row["instances"], planned ? row["pending"] : "-",
                          planned ? plan : "-"});
  }
  std::string text = render_table(table) + (warnings.empty() ? "" : "\n");
  for (const query::Row row : warnings) {
    text += fmt::format("{} {}: {} [{}]\n", paint(Style::yellow, "Warning:"), printable(row["workspace"].text()),
                        printable_lines(row["message"].text()), printable(row["code"].text()));
  }
  return text;
}

Answer run_status(Invocation& invocation) {
  const query::Table status = query::status(invocation.session(), invocation.texts("WORKSPACE"));
  const query::Table warnings = query::coverage_of(invocation.session(), invocation.texts("WORKSPACE")).warnings;
  Answer answer{.findings = !warnings.empty()};
  answer.add("workspaces", status);
  answer.renderers["text"] = [=] { return render(status, warnings); };
  return answer;
}

}  // namespace

Command status_command() {
  return {
      .name = "status",
      .summary = "List the workspaces, with the age, inputs and warnings of each",
      .details = "`pending` counts the instances that the plan would change or read. A warning is a finding.",
      .examples = {"tfreach status", "tfreach status --at yesterday network"},
      .positionals = {{"WORKSPACE", "Only these workspaces", Count::any}},
      .run = run_status,
  };
}

}  // namespace tfreach::cli
