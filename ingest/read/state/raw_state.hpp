#pragma once

#include "ingest/read/document/document.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Reads a `.tfstate` file of version 4 or older.
void read_raw_state(const Document& document, Workspace& workspace);

}  // namespace tfreach::ingest
