#pragma once

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Fills `workspace.moves`, and makes the moves that the state has yet to see. An object is then where a plan would list
// it, with the state's address as its `previous_address`, so no analysis need know of moves. Call it before
// index_blocks.
void make_pending_moves(Workspace& workspace);

// The blocks that share the objects of one block of the state, as when `a[0]` becomes `b` and `a[1]` becomes `c`. What
// depended on `a` is taken to depend on both, and may have needed only one.
std::vector<NodeId> heirs_of_split_blocks(const Workspace& workspace);

}  // namespace tfreach::ingest
