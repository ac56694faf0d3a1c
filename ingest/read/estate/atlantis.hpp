#pragma once

#include <string>
#include <vector>

#include "ingest/read/estate/source_directory.hpp"

namespace tfreach::ingest {

// The projects of the checkout's `atlantis.yaml`, with the files that their workflows pass to `init` and `plan`.
std::vector<DeclaredRun> read_atlantis_projects(const FileTree& tree, std::vector<std::string>& notices);

}  // namespace tfreach::ingest
