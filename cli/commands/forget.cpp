#include "cli/command.hpp"
#include "cli/removal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

std::optional<store::Period> period_of(const std::string& capture) {
  if (capture == "latest") return std::nullopt;
  const Timestamp now = current_time();
  return store::Period{parse_time(capture, now, DayEdge::start), parse_time(capture, now, DayEdge::end)};
}

Answer run_forget(Invocation& invocation) {
  const std::vector<std::string> workspaces = known_workspaces(invocation);
  const std::vector<std::string>& captures = invocation.texts("--capture");
  if (captures.empty()) return answer_of(store::forget(invocation.db(), workspaces), /*dry_run=*/false);
  if (captures.size() > 1)
    throw Error(ErrorCode::usage, "--capture drops one capture. Run `tfreach forget` once for each.");
  return answer_of(store::forget_capture(invocation.db(), workspaces, period_of(captures[0])), /*dry_run=*/false);
}

}  // namespace

Command forget_command() {
  return {
      .name = "forget",
      .summary = "Remove a workspace and all its history, or one capture",
      .details =
          "An ingest never removes a workspace whose exports have gone. This does, and rewrites the file so that "
          "none of its rows stay in it.\n\n"
          "With --capture, only that capture goes, and the history is as if it had never been ingested.",
      .examples = {"tfreach forget staging/network", "tfreach forget network --capture 2062-03-01"},
      .positionals = {{"WORKSPACE", "Its name, as `tfreach status` gives it", Count::at_least_one}},
      .options = {{"--capture", "TIME", "Only the capture of this timestamp or day, or `latest`"}},
      .question = false,
      .run = run_forget,
  };
}

}  // namespace tfreach::cli
