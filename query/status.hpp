#pragma once

#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// A row for each of the workspaces, or for all: its latest export, its age in seconds, its size and its warnings.
Table status(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
