#pragma once

#include "ingest/read/document/document.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Reads what `terraform show -json` prints for a saved plan. It comes before any state of the workspace.
void read_plan(const Document& document, Workspace& workspace);

}  // namespace tfreach::ingest
