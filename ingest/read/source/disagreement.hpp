#pragma once

#include <string>
#include <vector>

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Compares a module read from source with a plan's account of it. A block on which they disagree becomes the plan's,
// since that is what the plan's values came from. Returns a phrase for each disagreement.
std::vector<std::string> defer_to_plan(Module& module, const Module& planned);

}  // namespace tfreach::ingest
