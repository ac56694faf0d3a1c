#pragma once

#include "ingest/analysis/flow/settings.hpp"

namespace tfreach::ingest {

// Works out which argument of which instance takes its value from which attribute: by evaluating the source where there
// is some, and by inference elsewhere. The declared graph, the conditions and the attributes must be complete.
Settings trace_flows(Draft& draft);

void note_settings_of_offers(Snapshot& snapshot, const Settings& settings);

}  // namespace tfreach::ingest
