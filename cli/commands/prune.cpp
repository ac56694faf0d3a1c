#include "cli/command.hpp"
#include "cli/removal.hpp"
#include "schema/error.hpp"

namespace tfreach::cli {
namespace {

store::Keep read_keep(const Invocation& invocation) {
  const std::string given = invocation.text("--keep").value_or("");
  if (const auto duration = parse_duration(given)) {
    // Whoever writes 6m means months, and would lose them all.
    if (given.find('m') != std::string::npos)
      throw Error(ErrorCode::usage, "--keep takes no m, which means minutes. Six months is 183d.");
    return {.since = current_time() - *duration};
  }
  if (given.empty() || given.find_first_not_of("0123456789") != std::string::npos) {
    throw Error(ErrorCode::usage,
                "say what to keep: a duration, as in --keep 90d, or a number of captures, as in --keep 30.");
  }
  return {.captures = invocation.number("--keep", 1).value_or(1)};
}

Answer run_prune(Invocation& invocation) {
  const store::Keep keep = read_keep(invocation);
  const bool dry_run = invocation.flag("--dry-run");
  return answer_of(store::prune(invocation.db(), known_workspaces(invocation), keep, dry_run), dry_run);
}

}  // namespace

Command prune_command() {
  return {
      .name = "prune",
      .summary = "Remove old history",
      .details =
          "With a duration, every answer as of a time within it stays the same. A workspace's latest capture "
          "always stays. The file is rewritten, which needs free space for two copies of it.",
      .examples = {"tfreach prune --keep 90d", "tfreach prune --keep 1 network"},
      .positionals = {{"WORKSPACE", "Only these workspaces", Count::any}},
      .options = {{"--keep", "DURATION|N",
                   "How far back to keep (12h, 90d, 1y), or how many captures of each workspace"},
                  {"--dry-run", "", "Say what would go, and remove nothing"}},
      .question = false,
      .run = run_prune,
  };
}

}  // namespace tfreach::cli
