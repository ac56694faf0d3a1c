#include <fmt/core.h>

#include <memory>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/history/diff_report.hpp"
#include "cli/history/wording.hpp"
#include "cli/questions.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

Answer run_diff(Invocation& invocation) {
  const query::DiffRequest request =
      diff_request(invocation.text("--since"), invocation.at(), invocation.text("WORKSPACE"));
  return answer_to(invocation.session(), request);
}

}  // namespace

// A past day stands for its first export. A day that is not over at the time asked about stands for its start instead,
// so that `--since today` includes what today's export brought.
query::DiffRequest diff_request(const std::optional<std::string>& since, std::optional<Timestamp> at,
                                const std::optional<std::string>& workspace) {
  if (!since) return {.workspace = workspace};
  const Timestamp now = current_time();
  const Timestamp start = parse_time(*since, now, DayEdge::start);
  const Timestamp end = parse_time(*since, now, DayEdge::end);
  if (at && *at < start) {
    throw Error(ErrorCode::usage,
                fmt::format("--since {} is after --at {}. Swap them.", format_time(start), format_time(*at)));
  }
  const Timestamp until = at.value_or(now);
  return {start, start <= until && until <= end ? start : end, workspace};
}

Answer answer_to(query::Session& session, const query::DiffRequest& request) {
  query::Diff diff = query::find_changes(session, request);
  std::vector<query::Event> events;
  query::Table compared{{"workspace", "from", "to"}};
  for (const auto& [workspace, from, to, changes] : diff.comparisons) {
    compared.rows.push_back({workspace, from ? format_time(*from) : query::Cell(), format_time(to)});
    events.insert(events.end(), changes.begin(), changes.end());
  }
  const query::Table changes = changes_table(events);
  Answer answer{.csv = changes, .findings = !events.empty()};
  answer.add("since", request.since ? format_time(*request.since) : query::Cell())
      .add("changes", changes)
      .add("compared", std::move(compared));
  const GapCount gaps = add_coverage(
      answer, session, request.workspace ? std::vector{*request.workspace} : std::vector<std::string>(), diff.gaps);
  const auto report = std::make_shared<DiffReport>(DiffReport{std::move(diff), request.since, gaps, answer.notes});
  answer.renderers["text"] = [report] { return render_text(*report); };
  answer.renderers["markdown"] = [report] { return render_markdown(*report); };
  return answer;
}

Command diff_command() {
  return {.name = "diff",
          .summary = "List what changed since some time, also outside Terraform",
          .details =
              "Compares the latest exports, or those of --at, with the ones that were the latest at --since, or else "
              "with the ones before. A past day stands for its first export. It lists the objects that were added, "
              "removed, replaced, moved or updated, with drift that is new, and then conditions, edges and links. "
              "What a plan only proposes is no change yet, except for a move. With --detailed-exitcode, any change "
              "gives exit status 2.",
          .examples = {"tfreach diff", "tfreach diff --since yesterday --format markdown",
                       "tfreach diff network --since 7d --at 2d"},
          .positionals = {{"WORKSPACE", "Only this workspace", Count::optional}},
          .options = {{"--since", "TIME", "A timestamp, a date, `yesterday`, or an age such as `2d`"}},
          .formats = {"markdown"},
          .run = run_diff};
}

}  // namespace tfreach::cli
