#pragma once

#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {

// Fills in the body. Throws a SourceError.
void parse_file(SourceFile& file);

}  // namespace tfreach::ingest
