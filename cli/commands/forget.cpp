#include "cli/command.hpp"
#include "cli/removal.hpp"

namespace tfreach::cli {
namespace {

Answer run_forget(Invocation& invocation) {
  return answer_of(store::forget(invocation.db(), known_workspaces(invocation)), false);
}

}  // namespace

Command forget_command() {
  return {
      .name = "forget",
      .summary = "Remove a workspace and all its history",
      .details =
          "An ingest never removes a workspace whose exports have gone. This does, and rewrites the file so that "
          "none of its rows stay in it.",
      .examples = {"tfreach forget staging/network"},
      .positionals = {{"WORKSPACE", "Its name, as `tfreach status` gives it", Count::at_least_one}},
      .question = false,
      .run = run_forget,
  };
}

}  // namespace tfreach::cli
