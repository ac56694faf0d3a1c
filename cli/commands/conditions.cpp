#include "query/conditions/conditions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <map>
#include <memory>

#include "cli/command.hpp"
#include "cli/graph/wording.hpp"
#include "cli/terminal.hpp"
#include "query/coverage.hpp"
#include "query/json.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

constexpr std::size_t kMostNamedInOverview = 4;

bool has_failed(query::Row condition) {
  const std::string status = condition["status"].text();
  return status == "fail" || status == "error" || status == "ambiguous";
}

std::string describe_result(query::Row condition) {
  const std::string status = condition["status"].text();
  const std::string decided = condition["decided"].text();
  const Style style = status == "pass" ? Style::green : has_failed(condition) ? Style::red : Style::yellow;
  return paint(style, status.empty() ? "no result" : status) + (decided == "plan"    ? ", decided at plan"
                                                                : decided == "apply" ? ", decided only at apply"
                                                                                     : "");
}

std::string describe_blocked(query::Row condition, const query::Blocked& blocked) {
  const bool failed = has_failed(condition);
  if (condition["fails_run"].integer() == 0) return "It only warns, and blocks nothing.";
  std::vector<std::string> addresses = blocked.resources;
  addresses.insert(addresses.end(), blocked.outputs.begin(), blocked.outputs.end());
  const std::string list = listed(addresses, blocked.count);
  if (list.empty()) return failed ? "It fails the run; nothing waits for it." : "A failure would fail the run.";
  return fmt::format(
      failed ? fmt::runtime("It fails the run and blocks {}.") : fmt::runtime("A failure would block {}."),
      printable(list));
}

std::string detail_line(std::string_view name, const query::Cell& value) {
  if (value.text().empty()) return "";
  std::string text = printable_lines(value.text());
  text.erase(text.find_last_not_of(" \n") + 1);
  const std::string indent = "\n" + std::string(4 + name.size(), ' ');
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    text.replace(at, 1, indent);
  return fmt::format("    {}{}\n", paint(Style::dim, name), text);
}

std::string render_condition(query::Row row, const query::Blocked& blocked) {
  const std::string kind = row["kind"].text();
  const std::string place =
      row["file"].is_null() ? "" : printable(fmt::format(" ({}:{})", row["file"].text(), row["line"].integer()));
  return fmt::format("  {} {}{}: {}\n{}{}{}    {}\n", printable(row["address"].text()),
                     kind == "unknown" ? "conditions" : kind, place, describe_result(row),
                     detail_line("condition  ", row["expression"]), detail_line("message    ", row["error_message"]),
                     detail_line("note       ", row["note"]), describe_blocked(row, blocked));
}

std::string render_conditions(const query::Conditions& conditions) {
  if (conditions.rows.empty()) return "No conditions found.\n";
  std::string text;
  std::string workspace;
  std::map<std::string, std::size_t> statuses;
  for (const query::Row row : conditions.rows) {
    if (row.index == 0 || row["workspace"].text() != workspace) {
      workspace = row["workspace"].text();
      text += (row.index == 0 ? "" : "\n") + paint(Style::bold, printable(workspace)) + '\n';
    }
    text += render_condition(row, conditions.blocked[row.index]);
    ++statuses[row["status"].is_null() ? "without a result" : row["status"].text()];
  }
  std::string tally;
  for (const auto& [status, count] : statuses)
    tally += fmt::format("{} {} {}", tally.empty() ? ":" : ",", count, status);
  return text + fmt::format("\n{}{}.\n", counted(conditions.rows.size(), "condition"), tally);
}

query::Table conditions_table(const query::Conditions& conditions) {
  query::Table table = conditions.rows;
  table.columns.insert(table.columns.end(), {"blocks", "blocks_outputs"});
  for (std::size_t index = 0; index < table.size(); ++index) {
    table.rows[index].push_back(query::json_array(conditions.blocked[index].resources));
    table.rows[index].push_back(query::json_array(conditions.blocked[index].outputs));
  }
  return table;
}

Answer run_conditions(Invocation& invocation) {
  query::Session& session = invocation.session();
  std::optional<query::Subject> subject;
  std::vector<std::string> workspaces;
  if (const auto text = invocation.text("SUBJECT")) {
    subject = query::resolve_subject(session, *text);
    workspaces.push_back(subject->workspace);
  }
  const bool is_overview =
      invocation.format() == "text" && (!subject || subject->kind == query::Subject::Kind::workspace);
  const auto conditions = std::make_shared<query::Conditions>(
      query::find_conditions(session, subject, invocation.texts("--status"),
                             is_overview ? kMostNamedInOverview : std::numeric_limits<std::size_t>::max()));
  Answer answer;
  for (const query::Row row : conditions->rows) answer.findings = answer.findings || has_failed(row);
  answer.add("conditions", conditions_table(*conditions));
  add_graph_coverage(answer, session, query::gaps_inside(session, workspaces));
  const std::vector<std::string> inputs = query::coverage_of(session, workspaces).workspaces.texts("inputs");
  const bool lacks_source =
      std::any_of(inputs.begin(), inputs.end(), [](auto& list) { return list.find("source") == std::string::npos; });
  answer.renderers["text"] = [conditions, lacks_source] {
    return render_conditions(*conditions) +
           (lacks_source ? "Where there is no source, only blocks with a result in a plan or state are listed.\n" : "");
  };
  return answer;
}

}  // namespace

Command conditions_command() {
  return {.name = "conditions",
          .summary = "Show each condition, its result and what its failure blocks",
          .details =
              "Lists preconditions, postconditions, variable validations and check assertions. With a subject it lists "
              "the subject's own, and those that have failed in what it waits for. A result covers all instances of a "
              "block. With --detailed-exitcode, a status of fail, error or ambiguous gives exit status 2.",
          .examples = {"tfreach conditions network", "tfreach conditions --status fail --detailed-exitcode"},
          .positionals = {{"SUBJECT", "Only this workspace, module or block", Count::optional}},
          .options = {{"--status",
                       "STATUS",
                       "Only those with this result; may be repeated",
                       {"pass", "fail", "error", "unknown", "ambiguous", "none"}}},
          .run = run_conditions};
}

}  // namespace tfreach::cli
