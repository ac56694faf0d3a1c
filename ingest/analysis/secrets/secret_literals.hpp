#pragma once

#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// Adds the literals that the source uses as secrets, following locals, variables and module inputs back to them, and
// marks the blocks on the way.
void add_secret_literals(const Workspace& workspace, Secrets& secrets);

}  // namespace tfreach::ingest
