#pragma once

#include "ingest/analysis/preview/tree_secrets.hpp"

namespace tfreach::ingest {

// Gives each change its old and its new value, where the store would keep all of it, and each object that is created or
// changed its planned attributes.
void add_shown_values(PredictedPlan& plan, const WorkspacePlan& evaluation, TreeSecrets& found);

}  // namespace tfreach::ingest
