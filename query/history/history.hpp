#pragma once

#include <string>
#include <vector>

#include "query/history/event.hpp"
#include "query/session.hpp"

namespace tfreach::query {

struct HistoryRequest {
  std::string subject;  // present or past
};

struct History {
  std::vector<std::string> workspaces;
  std::vector<std::vector<Event>> objects;  // each with its predecessors and successors, oldest event first
};

// Of the objects that the subject names or has named. Throws an Error if it never named anything, or is ambiguous.
History find_history(Session& session, const HistoryRequest& request);

}  // namespace tfreach::query
