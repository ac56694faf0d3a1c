#include "cli/command.hpp"
#include "cli/coverage.hpp"
#include "cli/history/wording.hpp"
#include "cli/questions.hpp"
#include "cli/terminal.hpp"

namespace tfreach::cli {
namespace {

std::string render_history(const query::History& history, GapCount gaps) {
  constexpr std::size_t kChangeWidth = std::string_view("first seen").size();
  if (history.objects.empty())
    return gaps.unless_any("No export has had a managed object there in its state.",
                           "whether an object has been there");
  std::string text;
  for (const std::vector<query::Event>& events : history.objects) {
    if (!text.empty()) text += '\n';
    text += paint(Style::bold, printable(events.back().workspace + ':' + events.back().address)) + '\n';
    for (const query::Event& event : events) {
      text += "  " + format_time(event.time) + "  " + describe(event, kChangeWidth) + '\n';
    }
  }
  return text;
}

}  // namespace

Answer answer_to(query::Session& session, const query::HistoryRequest& request) {
  query::History history = query::find_history(session, request);
  query::Table events = events_table({});
  events.columns.emplace_back("object");
  for (std::size_t object = 0; object < history.objects.size(); ++object) {
    query::Table table = events_table(history.objects[object]);
    for (auto& row : table.rows) events.rows.emplace_back(std::move(row)).emplace_back(object + 1);
  }
  Answer answer;
  answer.add("events", std::move(events));
  const GapCount gaps =
      add_coverage(answer, session, history.workspaces,
                   gaps_in(session, query::topic::kObjects | query::topic::kIdentifiers, history.workspaces));
  answer.renderers["text"] = [history = std::move(history), gaps] { return render_history(history, gaps); };
  return answer;
}

Command history_command() {
  return {.name = "history",
          .summary = "Follow an object through its moves and replacements",
          .details =
              "The subject may be an address or an id that is gone: the answer says when it went and what took its "
              "place. Each time is that of the first export that showed the event.",
          .examples = {"tfreach history network:aws_security_group.bastion"},
          .positionals = {{"SUBJECT", "[WORKSPACE:]ADDRESS or a cloud id, present or past"}},
          .run = [](Invocation& call) {
            return answer_to(call.session(), query::HistoryRequest{call.texts("SUBJECT")[0]});
          }};
}

}  // namespace tfreach::cli
