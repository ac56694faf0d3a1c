#pragma once

#include <cstddef>
#include <string>

#include "ingest/read/document/input_file.hpp"

namespace tfreach::ingest {

struct FoundFile {
  InputFile input;
  std::string name;     // without its directory
  bool named = false;   // on the command line, and so meant to be an export
  bool wanted = false;  // an export, or a file that should have been one and has a problem
};

// Finds out what the file is, from as little of it as tells. A file that is not wanted has a problem only if it is
// worth a notice.
void classify(FoundFile& file, std::size_t max_size);

}  // namespace tfreach::ingest
