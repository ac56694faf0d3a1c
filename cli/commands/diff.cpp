#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/history/wording.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

std::string render_diff(const query::Diff& diff, Timestamp since, GapCount gaps) {
  std::size_t width = 0;
  std::size_t count = 0;
  for (const query::Comparison& comparison : diff.comparisons) {
    count += comparison.changes.size();
    for (const query::Event& event : comparison.changes) width = std::max(width, enum_name(event.change).size());
  }
  if (count == 0)
    return gaps.unless_any(fmt::format("The exports show no change since {}.", format_time(since)),
                           "whether there was a change since " + format_time(since));
  std::string text;
  for (const auto& [workspace, from, to, changes] : diff.comparisons) {
    if (changes.empty()) continue;
    text += paint(Style::bold, printable(workspace)) +
            paint(Style::dim, fmt::format("  {} → {}", from ? format_time(*from) : "nothing", format_time(to))) + '\n';
    for (const query::Event& event : changes) text += "  " + describe(event, width) + '\n';
    text += '\n';
  }
  return text + counted(count, "change") + ".\n";
}

Answer run_diff(Invocation& invocation) {
  const query::DiffRequest request =
      diff_request(invocation.text("--since"), invocation.at(), invocation.text("WORKSPACE"));
  return answer_to(invocation.session(), request);
}

}  // namespace

// A day that is not over at the time asked about stands for its start, or its own export would hide what it brought.
query::DiffRequest diff_request(const std::optional<std::string>& since, std::optional<Timestamp> at,
                                const std::optional<std::string>& workspace) {
  if (!since) throw Error(ErrorCode::usage, "diff needs --since TIME, such as `--since yesterday` or `--since 2d`.");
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
  const query::Table changes = events_table(events);
  Answer answer{.csv = changes, .findings = !events.empty()};
  answer.add("since", format_time(request.since)).add("changes", changes).add("compared", std::move(compared));
  const GapCount gaps = add_coverage(
      answer, session, request.workspace ? std::vector{*request.workspace} : std::vector<std::string>(), diff.gaps);
  answer.renderers["text"] = [diff = std::move(diff), since = request.since, gaps] {
    return render_diff(diff, since, gaps);
  };
  return answer;
}

Command diff_command() {
  return {.name = "diff",
          .summary = "List what was added, removed, replaced or moved since some time",
          .details =
              "Compares the latest exports, or those of --at, with the ones that were the latest at --since. A past "
              "day stands for its first export. Edges and conditions that changed are listed after the instances. What "
              "a plan only proposes is no change yet, except for a move. With --detailed-exitcode, any change gives "
              "exit status 2.",
          .examples = {"tfreach diff --since yesterday", "tfreach diff network --since 7d --at 2d"},
          .positionals = {{"WORKSPACE", "Only this workspace", Count::optional}},
          .options = {{"--since", "TIME", "A timestamp, a date, `yesterday`, or an age such as `2d`"}},
          .run = run_diff};
}

}  // namespace tfreach::cli
