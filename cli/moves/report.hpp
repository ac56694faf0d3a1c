#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "query/moves/moves.hpp"

namespace tfreach::cli {

// The keys `moves`, `collateral` and `fix`.
void add_moves(Answer& answer, const query::Moves& moves);

std::map<std::string, query::Moves> by_workspace(const query::Moves& moves);

// The moves of one workspace: each chain hop by hop with its verdict, and the collateral changes.
std::string render_audit(const query::Moves& part);

// The same for every workspace, and a tally.
std::string render_moves(const query::Moves& moves, GapCount gaps);

// The evidence, the blocks and the commands.
std::string render_fix(const query::Moves& moves, GapCount gaps);

// Shell lines for the moves in the state, after a backup. Where they are for several workspaces, comments say which.
std::vector<std::string> state_commands(const std::vector<query::FixStep>& fix);

}  // namespace tfreach::cli
