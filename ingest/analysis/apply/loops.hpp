#pragma once

#include <vector>

#include "ingest/analysis/apply/order.hpp"
#include "schema/apply_cycle.hpp"

namespace tfreach::ingest {

// A short loop from each cycle of the order. Loops that differ only in their keys count as one.
std::vector<std::vector<Vertex>> loops_of(const ApplyOrder& order);

// Those loops with the reason for each wait. The wait that closes a loop is its last.
std::vector<ApplyStep> explain_loops(const PlannedApply& plan, const ApplyOrder& order);

}  // namespace tfreach::ingest
