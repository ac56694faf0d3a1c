#pragma once

#include <vector>

#include "ingest/read/source/module_files.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Source that cannot be used may still name secrets. So this gives every file that parses, of every module that can be
// found, whatever else is wrong with them. Parents come first.
std::vector<ParsedModule> parse_what_parses(ModuleFiles& files);

}  // namespace tfreach::ingest
