#pragma once

#include "ingest/analysis/preview/workspace_plan.hpp"

namespace tfreach::ingest {

// The store has `a["***1"]` for an instance whose key is a secret, and the trees have the key itself. Evaluation cannot
// pair the two, and takes them for a deletion and a creation that were pending before the edit. This drops those, and
// adds a gap for each such block in which the two trees differ.
void settle_masked_instances(PredictedPlan& plan, const WorkspacePlan& evaluation);

}  // namespace tfreach::ingest
