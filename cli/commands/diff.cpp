#include "query/history/diff.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/history/wording.hpp"
#include "cli/terminal.hpp"
#include "query/subject.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

std::string render_diff(const query::Diff& diff, Timestamp since) {
  if (diff.changes.empty()) return fmt::format("The exports show no change since {}.\n", format_time(since));
  std::size_t width = 0;
  for (const query::Event& event : diff.changes) width = std::max(width, event.change.size());
  std::string text;
  auto event = diff.changes.begin();
  for (const query::Row row : diff.compared) {
    const std::string workspace = row["workspace"].text();
    if (event == diff.changes.end() || event->workspace != workspace) continue;
    const std::string from = row["from"].is_null() ? "nothing" : row["from"].text();
    text += paint(Style::bold, printable(workspace)) +
            paint(Style::dim, fmt::format("  {} → {}", from, row["to"].text())) + '\n';
    for (; event != diff.changes.end() && event->workspace == workspace; ++event) {
      text += "  " + describe(*event, width) + '\n';
    }
    text += '\n';
  }
  return text + counted(diff.changes.size(), "change") + ".\n";
}

// A day that is not over at the time asked about stands for its start, or its own export would hide what it brought.
query::Since read_since(const Invocation& invocation) {
  const auto text = invocation.text("--since");
  if (!text) throw Error("diff needs --since TIME, such as `--since yesterday` or `--since 2d`.");
  const Timestamp now = current_time();
  const Timestamp start = parse_time(*text, now, DayEdge::start);
  const Timestamp end = parse_time(*text, now, DayEdge::end);
  const auto at = invocation.at();
  if (at && *at < start) {
    throw Error(fmt::format("--since {} is after --at {}. Swap them.", format_time(start), format_time(*at)));
  }
  const Timestamp until = at.value_or(now);
  return {start, start <= until && until <= end ? start : end};
}

Answer run_diff(Invocation& invocation) {
  const query::Since since = read_since(invocation);
  query::Session& session = invocation.session();
  const auto name = invocation.text("WORKSPACE");
  const auto workspace = name ? std::optional(query::resolve_workspace(session, *name)) : std::nullopt;
  query::Diff diff = query::find_changes(session, since, workspace);

  Answer answer;
  answer.findings = !diff.changes.empty();
  answer.csv = query::to_table(diff.changes);
  answer.add("since", format_time(since.start)).add("changes", *answer.csv).add("compared", diff.compared);
  add_coverage(answer, session, invocation.texts("WORKSPACE"), diff.limits);
  answer.renderers["text"] = [diff = std::move(diff), since] { return render_diff(diff, since.start); };
  return answer;
}

}  // namespace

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
