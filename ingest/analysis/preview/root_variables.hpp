#pragma once

#include <optional>

#include "ingest/analysis/preview/checked_evaluation.hpp"

namespace tfreach::ingest {

struct RootOfTree {
  const PlanInputs& inputs;
  const Workspace& workspace;
  Tree tree;
  CheckedEvaluation& checked;
};

// What a root variable is given by var files, by Terragrunt, by the outputs of other workspaces or, as a symbol, by the
// environment. Nothing where it has its default. `before` is its value in the base tree, if it has one.
std::optional<Value> root_variable(const Site& site, const RootOfTree& root, const Value* before);

}  // namespace tfreach::ingest
