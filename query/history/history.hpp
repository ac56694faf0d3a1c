#pragma once

#include <string_view>

#include "query/history/timeline.hpp"

namespace tfreach::query {

struct History {
  std::vector<std::string> workspaces;
  std::vector<std::vector<Event>> objects;  // each with its predecessors and successors, oldest event first
};

// Of the objects that the subject names or has named. Throws an Error if it never named anything, or is ambiguous.
History find_history(Session& session, std::string_view subject);

}  // namespace tfreach::query
