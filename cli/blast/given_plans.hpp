#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::cli {

struct GivenPlan {
  std::string path;
  Snapshot snapshot;
  std::optional<std::string> workspace;
};

// The plans that `--plan` names; none without it. Files that lie together and belong together, as `plan.json` and
// `tfplan` do, are one plan. It adds to `notes` what was skipped, and throws an Error.
std::vector<GivenPlan> read_plans(Invocation& invocation, std::vector<std::string>& notes);

}  // namespace tfreach::cli
