#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/read/discovery/classify.hpp"

namespace tfreach::ingest {

// Divides the exports of one directory among workspaces, by stem. The directory's own workspace has the empty stem.
std::map<std::string, std::vector<InputFile>> group_by_workspace(const std::vector<FoundFile>& files);

}  // namespace tfreach::ingest
