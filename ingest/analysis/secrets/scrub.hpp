#pragma once

#include <span>

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/analysis/secrets/text_classes.hpp"
#include "schema/masked_instance.hpp"

namespace tfreach::ingest {

// The last step of reading a workspace: takes every secret out of every text of the snapshot. The names of blocks and
// arguments stay, and so does the shape of the graph. Masked keys keep the numbers that they had `earlier`.
Snapshot scrub(Snapshot snapshot, const Workspace& workspace, const Secrets& secrets,
               std::span<const MaskedInstance> earlier = {});

// The same rules for texts that are no part of a snapshot. `names` has the blocks and arguments whose names stay.
// The arguments must outlive the result.
TextVisitor scrubber_of(const Snapshot& names, const Secrets& secrets, std::span<const MaskedInstance> earlier);

}  // namespace tfreach::ingest
