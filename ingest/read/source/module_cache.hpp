#pragma once

#include <memory>
#include <vector>

#include "ingest/read/source/definitions.hpp"

namespace tfreach::ingest {

// Parses a module's files, unless files with the same names and texts were parsed a short while ago, on any thread. So
// a module that many roots share is parsed twice at most. Throws a SourceError.
std::shared_ptr<const ModuleDefinitions> parse_module(std::vector<SourceFile> files);

}  // namespace tfreach::ingest
