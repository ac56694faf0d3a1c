#include "store/rename.hpp"

#include <fmt/core.h>

#include "cli/command.hpp"
#include "cli/terminal.hpp"
#include "query/subject.hpp"
#include "store/connection.hpp"

namespace tfreach::cli {
namespace {

Answer run_rename(Invocation& invocation) {
  const std::string old_name = invocation.texts("WORKSPACE")[0];
  const std::string new_name = invocation.texts("NEW")[0];
  {
    query::Session session(invocation.db(), std::nullopt);
    query::resolve_workspace(session, old_name);
  }
  store::Connection connection(invocation.db(), store::Access::change);
  const store::Renaming renaming =
      store::rename_workspace(connection.database(), old_name, new_name, invocation.flag("--force"));

  Answer answer;
  answer.add("workspaces", query::Table{{"workspace", "renamed_from", "joined", "captures"},
                                        {{new_name, old_name, renaming.joined, renaming.captures}}});
  answer.renderers["text"] = [=] {
    return fmt::format("Renamed {} to {}{}, with {}.\n", printable(old_name), printable(new_name),
                       renaming.joined ? " and joined their histories" : "", counted(renaming.captures, "capture"));
  };
  return answer;
}

}  // namespace

Command rename_command() {
  return {
      .name = "rename",
      .summary = "Give a workspace another name, and keep its history",
      .details =
          "Links that were stated from or to it follow. Where the store has NEW already and both are one state, as "
          "after a directory was renamed, their histories are joined.",
      .examples = {"tfreach rename network core/network"},
      .positionals = {{"WORKSPACE", "Its old name, as `tfreach status` gives it"}, {"NEW", "Its new name"}},
      .options = {{"--force", "", "Join the histories even if the two do not look like one state"}},
      .question = false,
      .run = run_rename,
  };
}

}  // namespace tfreach::cli
