#pragma once

#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// Follows every `moved` statement and pending move, judges where each object ends up, and works out the cure for those
// that end up in the wrong place. It reads the flows, so it runs after they are traced.
void audit_moves(Draft& draft);

// Records the `import` and `removed` blocks, and the imports and forgettings that only the plan shows.
void list_handovers(Draft& draft);

}  // namespace tfreach::ingest
