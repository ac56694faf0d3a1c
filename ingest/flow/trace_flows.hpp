#pragma once

#include "ingest/draft.hpp"

namespace tfreach::ingest {

// Works out which argument of which instance takes its value from which attribute: by evaluating the source where there
// is some, and by inference elsewhere. The declared graph and the conditions must be complete.
void trace_flows(Draft& draft);

}  // namespace tfreach::ingest
