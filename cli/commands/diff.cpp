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

std::string render(const std::vector<query::Event>& changes, Timestamp since) {
  if (changes.empty()) return fmt::format("The exports show no change since {}.\n", format_time(since));
  std::size_t width = 0;
  for (const query::Event& event : changes) width = std::max(width, event.change.size());
  std::string text = fmt::format("{} since {}\n", counted(changes.size(), "change"), format_time(since));
  const std::string* workspace = nullptr;
  for (const query::Event& event : changes) {
    if (workspace == nullptr || *workspace != event.workspace) {
      text += '\n' + paint(Style::bold, printable(event.workspace)) + '\n';
    }
    workspace = &event.workspace;
    text += "  " + describe(event, width) + '\n';
  }
  return text;
}

// A day stands for its last export, as with --at, unless it is not over yet.
Timestamp read_since(const Invocation& invocation) {
  const auto text = invocation.text("--since");
  if (!text) throw Error("diff needs --since TIME, such as `--since yesterday` or `--since 2d`.");
  const Timestamp now = current_time();
  const Timestamp end = parse_time(*text, now, DayEdge::end);
  const Timestamp start = parse_time(*text, now, DayEdge::start);
  const Timestamp since = start <= now && now <= end ? start : end;
  if (const auto at = invocation.at(); at && *at < since) {
    throw Error(fmt::format("--since {} is after --at {}. Swap them.", format_time(since), format_time(*at)));
  }
  return since;
}

Answer run_diff(Invocation& invocation) {
  const Timestamp since = read_since(invocation);
  query::Session& session = invocation.session();
  const auto name = invocation.text("WORKSPACE");
  const auto workspace = name ? std::optional(query::resolve_workspace(session, *name)) : std::nullopt;
  query::Diff diff = query::find_changes(session, since, workspace);

  Answer answer;
  answer.findings = !diff.changes.empty();
  answer.csv = query::to_table(diff.changes);
  answer.add("since", format_time(since)).add("changes", *answer.csv).add("first_seen", std::move(diff.first_seen));
  add_coverage(answer, session, invocation.texts("WORKSPACE"), std::move(diff.limits));
  answer.renderers["text"] = [changes = std::move(diff.changes), since] { return render(changes, since); };
  return answer;
}

}  // namespace

Command diff_command() {
  return {.name = "diff",
          .summary = "List what was added, removed, replaced or moved since some time",
          .details =
              "Compares the latest exports, or those of --at, with the ones that were the latest at --since. Edges and "
              "conditions that changed are listed after the instances. What a plan only proposes is no change yet, "
              "except for a move. With --detailed-exitcode, any change gives exit status 2.",
          .examples = {"tfreach diff --since yesterday", "tfreach diff network --since 7d --at 2d"},
          .positionals = {{"WORKSPACE", "Only this workspace", Count::optional}},
          .options = {{"--since", "TIME", "A timestamp, a date, `yesterday`, or an age such as `2d`"}},
          .run = run_diff};
}

}  // namespace tfreach::cli
