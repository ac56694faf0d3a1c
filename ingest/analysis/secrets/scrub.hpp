#pragma once

#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// The last step of reading a workspace: takes every secret out of every text of the snapshot. The names of blocks and
// arguments stay, and so does the shape of the graph. Nodes and instances can no longer be found by address afterwards.
void scrub(Draft& draft);

}  // namespace tfreach::ingest
