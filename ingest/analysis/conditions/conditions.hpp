#pragma once

#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// Fills the snapshot's conditions from the source and from the results in `draft.checks`. It needs the declared graph.
void join_conditions(Draft& draft);

}  // namespace tfreach::ingest
