#pragma once

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/read/source/module_tree.hpp"

namespace tfreach::ingest {

// Adds the literals that the source uses as secrets, following locals, variables and module inputs back to them, and
// marks the definitions and inputs on the way.
void find_secret_literals(ModuleTree& tree, Secrets& secrets);

}  // namespace tfreach::ingest
