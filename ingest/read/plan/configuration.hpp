#pragma once

#include <string>

#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// Reads a plan's `configuration` into draft.configuration. The plan's variables and secrets must be in the draft.
void read_configuration(const Json& configuration, bool references_in_runs, const std::string& file, Draft& draft);

}  // namespace tfreach::ingest
