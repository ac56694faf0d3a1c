#pragma once

#include <optional>
#include <vector>

#include "ingest/analysis/apply/planned_apply.hpp"
#include "schema/apply_cycle.hpp"

namespace tfreach::ingest {

struct ApplyCycles {
  std::vector<ApplyStep> steps;
  std::vector<ApplyTarget> targets;
  std::optional<ApplyDoubt> doubt;
};

// The loops in the order of an apply, and the way out. It reads nothing else, so the actions may be predicted ones.
ApplyCycles find_apply_cycles(const PlannedApply& plan);

// The same for the workspace's plan. Where that shows no loop, those that its apply graphs show.
ApplyCycles find_apply_cycles(const Workspace& workspace, const DeclaredGraph& graph);

}  // namespace tfreach::ingest
