#pragma once

#include "ingest/draft.hpp"

namespace tfreach::ingest {

// Adds to `draft.secrets` what no marker covers: values under secret names, generated passwords and keys, and secret
// outputs read from another state. It runs before any step that decides what text may be stored.
void collect_unmarked_secrets(Draft& draft);

// Fills each instance's `cloud_id` and `attributes`.
void extract_attributes(Draft& draft);

// Fills `backend`, `offers` and `wants`. It needs the attributes and the flows.
void declare_links(Draft& draft);

}  // namespace tfreach::ingest
