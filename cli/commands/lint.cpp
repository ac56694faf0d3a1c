#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/grouping.hpp"
#include "cli/lint/problems.hpp"
#include "cli/questions.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::Cell;
using query::Finding;
using query::Findings;

std::vector<std::string> owners_in(const Finding& finding) {
  const auto* object = std::get_if<query::DuplicateOwner>(&finding.problem);
  if (object == nullptr) return {};
  std::vector<std::string> owners{finding.workspace + ':' + finding.address};
  for (const std::string& address : finding.also) owners.push_back(finding.workspace + ':' + address);
  owners.insert(owners.end(), object->others.begin(), object->others.end());
  return owners;
}

query::Table findings_table(const Findings& findings) {
  query::Table table{{"rule", "workspace", "address", "message", "file", "line", "waves_saved", "waves_sooner", "also",
                      "callers", "owners"}};
  for (const Finding& finding : findings) {
    const bool placed = !finding.file.empty();
    table.rows.push_back({finding.rule(), finding.workspace, finding.address, describe_problem(finding.problem),
                          placed ? Cell(finding.file) : Cell(), placed ? Cell(finding.line) : Cell(),
                          finding.saving ? Cell(finding.saving->overall) : Cell(),
                          finding.saving ? Cell(finding.saving->dependent) : Cell(), query::json_array(finding.also),
                          query::json_array(finding.callers), query::json_array(owners_in(finding))});
  }
  return table;
}

std::string describe_saving(const Saving& saving) {
  if (saving.overall > 0) return fmt::format("Without it the apply is {} shorter.", counted(saving.overall, "wave"));
  return fmt::format("Without it a block is built {} sooner, and the apply is no shorter.",
                     counted(saving.dependent, "wave"));
}

std::string render_finding(const Finding& finding) {
  std::string text = fmt::format(
      "  {}{}  {}\n    {}\n", finding.file.empty() ? "" : printable(fmt::format("{}:{}  ", finding.file, finding.line)),
      paint(Style::yellow, enum_name(finding.rule())), printable(finding.address),
      printable(describe_problem(finding.problem)));
  if (!finding.callers.empty()) {
    text += fmt::format("    The line is shared by {}.\n", printable(some_of(finding.callers)));
  } else if (!finding.also.empty()) {
    text += fmt::format("    Also {}.\n", printable(some_of(finding.also, 1)));
  }
  if (finding.saving && finding.saving->dependent > 0) {
    text += "    " + paint(Style::dim, describe_saving(*finding.saving)) + '\n';
  }
  return text;
}

std::string render_findings(const Findings& findings, GapCount gaps) {
  if (findings.empty()) return gaps.unless_any("No findings.", "whether there are findings");
  return fmt::format("{}\n{}.\n", render_by_workspace(findings, render_finding), counted(findings.size(), "finding"));
}

Answer run_lint(Invocation& invocation) {
  query::Session& session = invocation.session();
  query::LintRequest request{.subject = invocation.text("SUBJECT"), .installed = invocation.flag("--installed")};
  for (const std::string& name : invocation.texts("--rule")) {
    if (const auto rule = parse_enum<query::LintRule>(name)) request.rules.push_back(*rule);
  }
  if (const auto text = invocation.text("--stale-before"))
    request.stale_before = parse_time(*text, current_time(), DayEdge::start);
  return answer_to(session, request);
}

}  // namespace

Answer answer_to(query::Session& session, const query::LintRequest& request) {
  query::LintResult result = query::lint(session, request);
  Answer answer{.findings = !result.findings.empty()};
  answer.add("findings", findings_table(result.findings));
  if (result.in_installed > 0)
    result.gaps.push_back({query::Gap::Code::in_installed, "", {counted(result.in_installed, "finding")}});
  const GapCount gaps = add_coverage(answer, session, result.workspaces, result.gaps);
  answer.renderers["text"] = [findings = std::move(result.findings), gaps] { return render_findings(findings, gaps); };
  return answer;
}

Command lint_command() {
  std::vector<std::string> names;
  std::string details = "With --detailed-exitcode, any finding gives exit status 2. The rules:";
  for (const std::string_view name : names_of(query::LintRule())) {
    details += fmt::format("\n\n{}: {}.", name, summary_of(static_cast<query::LintRule>(names.size())));
    names.emplace_back(name);
  }
  return {.name = "lint",
          .summary = "Find dependencies that nobody meant",
          .details = std::move(details),
          .examples = {"tfreach lint", "tfreach lint network --rule incidental-edge --detailed-exitcode"},
          .positionals = {{"SUBJECT", "Only this workspace, module or block", Count::optional}},
          .options = {{"--rule", "RULE", "Only this rule; may be repeated", std::move(names)},
                      {"--stale-before", "TIME", "A workspace is stale if its latest export is older than this"},
                      {"--installed", "", "Also report what stands in modules that `terraform init` installed"}},
          .run = run_lint};
}

}  // namespace tfreach::cli
