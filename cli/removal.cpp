#include "cli/removal.hpp"

#include <fmt/core.h>

#include "cli/terminal.hpp"
#include "query/subject.hpp"

namespace tfreach::cli {

std::vector<std::string> known_workspaces(const Invocation& invocation) {
  const std::vector<std::string>& names = invocation.texts("WORKSPACE");
  if (names.empty()) return names;
  query::Session session(invocation.db(), std::nullopt);
  for (const std::string& name : names) query::resolve_workspace(session, name);
  return names;
}

Answer answer_of(const store::Removal& removal, bool dry_run) {
  query::Table table{.columns = {"workspace", "captures_removed", "rows_removed"}};
  std::string text = removal.workspaces.empty() ? "Nothing to remove.\n" : "";
  for (const auto& [name, captures, rows] : removal.workspaces) {
    table.rows.push_back({name, captures, rows});
    text += fmt::format("{}: {} {} and {}\n", printable(name), dry_run ? "would remove" : "removed",
                        counted(captures, "capture"), counted(rows, "row"));
  }
  Answer answer;
  answer.add("workspaces", std::move(table));
  answer.renderers["text"] = [text] { return text; };
  answer.context.emplace_back("erased", removal.erased && !dry_run);
  if (!removal.erased) {
    answer.notes.emplace_back(
        "A reader has the store open, so what was removed stays in the file until the next write.");
  }
  return answer;
}

}  // namespace tfreach::cli
