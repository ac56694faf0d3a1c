#pragma once

#include <optional>
#include <vector>

#include "ingest/read/source/definitions.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// A definition as the rest of the ingest wants it, but for its provider. Every secret must be known by now.
Declaration declare(const Definition& definition, const ModuleDefinitions& module, const Workspace& workspace);

// What an `import` block reads, as arguments for its target.
std::vector<BlockArgument> import_arguments(const Written<hcl::Block>& import, const Workspace& workspace);

}  // namespace tfreach::ingest
