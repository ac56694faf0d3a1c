#pragma once

#include <vector>

#include "ingest/analysis/apply/planned_apply.hpp"
#include "schema/apply_cycle.hpp"

namespace tfreach::ingest {

// Splits an apply that has loops into several that have none. Each but the last takes some blocks with `-target`, and
// so also all that those depend on. Empty if a bounded search finds no such split.
std::vector<ApplyTarget> find_way_out(const PlannedApply& plan);

}  // namespace tfreach::ingest
