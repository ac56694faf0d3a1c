#pragma once

#include <vector>

#include "ingest/read/dot/parser.hpp"
#include "schema/apply_cycle.hpp"

namespace tfreach::ingest {

// A loop from each cycle of the graph that passes through a removal, as `terraform graph -plan=FILE` has them. The
// graph does not tell creating from updating, so a step that is no half of a replacement is given as an update.
std::vector<ApplyStep> read_apply_loops(const DotGraph& graph);

}  // namespace tfreach::ingest
