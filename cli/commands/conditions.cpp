#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cli/changes.hpp"
#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/grouping.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "schema/listing.hpp"

namespace tfreach::cli {
namespace {

using query::ConditionResult;

std::string describe_result(const ConditionResult& result) {
  const Style style = result.status == ConditionStatus::pass ? Style::green
                      : result.has_failed()                  ? Style::red
                                                             : Style::yellow;
  std::string text = paint(style, result.status ? enum_name(*result.status) : "no result");
  if (result.decided) text += result.decided == Phase::plan ? ", decided at plan" : ", decided only at apply";
  return text;
}

std::string describe_blocked(const ConditionResult& result) {
  if (!result.fails_run) return "It only warns, and blocks nothing.";
  std::vector<std::string> addresses = result.blocked_resources;
  addresses.insert(addresses.end(), result.blocked_outputs.begin(), result.blocked_outputs.end());
  const std::string list = printable(listed(addresses, result.blocked_count));
  if (list.empty())
    return result.has_failed() ? "It fails the run; nothing waits for it." : "A failure would fail the run.";
  return (result.has_failed() ? "It fails the run and blocks " : "A failure would block ") + list + '.';
}

std::string detail_line(std::string_view name, const std::optional<std::string>& value) {
  if (!value || value->empty()) return "";
  std::string text = printable_lines(*value);
  text.erase(text.find_last_not_of(" \n") + 1);
  const std::string indent = "\n" + std::string(4 + name.size(), ' ');
  for (std::size_t at = text.find('\n'); at != std::string::npos; at = text.find('\n', at + 1))
    text.replace(at, 1, indent);
  return fmt::format("    {}{}\n", paint(Style::dim, name), text);
}

std::string render_condition(const ConditionResult& result) {
  const std::string place =
      result.file ? printable(fmt::format(" ({}:{})", *result.file, result.line.value_or(0))) : "";
  return fmt::format("  {} {}{}: {}\n{}{}{}    {}\n", printable(result.address), noun_for(result.kind), place,
                     describe_result(result), detail_line("condition  ", result.expression),
                     detail_line("message    ", result.error_message), detail_line("note       ", result.note),
                     describe_blocked(result));
}

std::string render_conditions(const std::vector<ConditionResult>& results, GapCount gaps) {
  if (results.empty()) return gaps.unless_any("No conditions found.", "whether there is such a condition");
  std::map<std::string_view, std::size_t> statuses;
  for (const ConditionResult& result : results)
    ++statuses[result.status ? enum_name(*result.status) : "without a result"];
  return fmt::format("{}\n{}: {}.\n", render_by_workspace(results, render_condition),
                     counted(results.size(), "condition"), render_tally(statuses));
}

Answer run_conditions(Invocation& invocation) {
  query::ConditionsRequest request{.subject = invocation.text("SUBJECT"), .brief = invocation.format() == "text"};
  for (const std::string& word : invocation.texts("--status"))
    request.statuses.push_back(parse_enum<ConditionStatus>(word));
  return answer_to(invocation.session(), request);
}

}  // namespace

Answer answer_to(query::Session& session, const query::ConditionsRequest& request) {
  query::Conditions conditions = query::find_conditions(session, request);
  query::Table table = query::table_of(conditions.results);
  table.columns.insert(table.columns.end(), {"blocks", "blocks_outputs"});
  for (std::size_t index = 0; index < table.size(); ++index) {
    table.rows[index].push_back(query::json_array(conditions.results[index].blocked_resources));
    table.rows[index].push_back(query::json_array(conditions.results[index].blocked_outputs));
  }
  Answer answer{.findings = std::ranges::any_of(conditions.results, &ConditionResult::has_failed)};
  answer.add("conditions", std::move(table));
  const GapCount gaps = add_coverage(answer, session, conditions.gaps.workspaces, conditions.gaps.all);
  answer.renderers["text"] = [found = std::move(conditions), gaps] {
    return render_conditions(found.results, gaps) +
           (found.lacks_source ? "Where there is no source, only blocks with a result in a plan or state are listed.\n"
                               : "");
  };
  return answer;
}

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
