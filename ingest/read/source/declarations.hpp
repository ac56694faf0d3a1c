#pragma once

#include <vector>

#include "ingest/read/source/definitions.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// A definition as the rest of the ingest wants it, but for its provider.
Declaration declare(const Definition& definition);

// What an `import` block reads, as arguments for its target.
std::vector<BlockArgument> import_arguments(const Written<hcl::Block>& import);

}  // namespace tfreach::ingest
