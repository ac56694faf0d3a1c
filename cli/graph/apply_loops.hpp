#pragma once

#include <string>
#include <vector>

#include "query/graph/apply_cycles.hpp"

namespace tfreach::cli {

// Each loop, the wait that closes it, and the way out. It ends with an empty line.
std::string render_loops(const query::ApplyLoops& found);

// The cells `workspace, workspaces, members, path, edges, cut, phase, applies`.
std::vector<query::Cell> row_of_loop(const query::ApplyLoops& found, const std::vector<query::LoopStep>& loop);

}  // namespace tfreach::cli
