#include "cli/graph/walk_command.hpp"

namespace tfreach::cli {

Command dependents_command() {
  return {.name = "dependents",
          .summary = "List what depends on something, directly or not",
          .details =
              "Follows the declared graph, across workspaces. Each line has its depth and the argument that makes the "
              "hop. To depend on something is to be ordered after it: `blast` tells what would really change.",
          .examples = {"tfreach dependents network:aws_vpc.main --depth 1"},
          .positionals = {{"SUBJECT", "[WORKSPACE:]ADDRESS, a cloud id or a workspace"}},
          .options = walk_options(),
          .run = [](Invocation& invocation) { return answer_walk(invocation, query::Direction::dependents); }};
}

}  // namespace tfreach::cli
