#include "cli/graph/walk_command.hpp"

namespace tfreach::cli {

Command dependencies_command() {
  return {.name = "dependencies",
          .summary = "List what something depends on, directly or not",
          .details =
              "Follows the declared graph, across workspaces. Each line has its depth and the argument of the line "
              "above it that makes the hop.",
          .examples = {"tfreach dependencies app:module.service.aws_instance.this --all"},
          .positionals = {{"SUBJECT", "[WORKSPACE:]ADDRESS, a cloud id or a workspace"}},
          .options = walk_options(),
          .run = [](Invocation& invocation) { return answer_walk(invocation, query::Direction::dependencies); }};
}

}  // namespace tfreach::cli
