#pragma once

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// The last step of reading a workspace: takes every secret out of every text of the snapshot. The names of blocks and
// arguments stay, and so does the shape of the graph.
Snapshot scrub(Snapshot snapshot, const Workspace& workspace, const Secrets& secrets);

}  // namespace tfreach::ingest
