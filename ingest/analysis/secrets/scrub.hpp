#pragma once

#include <span>

#include "ingest/analysis/secrets/secrets.hpp"
#include "schema/masked_instance.hpp"

namespace tfreach::ingest {

// The last step of reading a workspace: takes every secret out of every text of the snapshot. The names of blocks and
// arguments stay, and so does the shape of the graph. Masked keys keep the numbers that they had `earlier`.
Snapshot scrub(Snapshot snapshot, const Workspace& workspace, const Secrets& secrets,
               std::span<const MaskedInstance> earlier = {});

}  // namespace tfreach::ingest
