#pragma once

#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// Fills each instance's `cloud_id` and `attributes`.
void extract_attributes(Draft& draft);

// Fills `backend`, `offers` and `wants`. It needs the attributes and the flows.
void declare_links(Draft& draft);

}  // namespace tfreach::ingest
