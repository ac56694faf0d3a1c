#pragma once

#include <optional>
#include <vector>

#include "ingest/read/source/definitions.hpp"
#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// A definition as the rest of the ingest wants it, but for its provider. Every secret must be known by now.
Declaration declare(const Definition& definition, const ModuleDefinitions& module, const Draft& draft);

// What an `import` block reads, as arguments for its target.
std::vector<BlockArgument> import_arguments(const Written<hcl::Block>& import, const Draft& draft);

}  // namespace tfreach::ingest
