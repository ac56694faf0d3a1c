#pragma once

#include "query/history/timeline.hpp"

namespace tfreach::query {

struct Diff {
  std::vector<Event> changes;
  Table first_seen{{"workspace", "time"}};  // the workspaces that were not yet in the store
  std::vector<std::string> limits;          // what the comparison could not see, in sentences
};

// What is different at the session's time from how it was at `since`, in one workspace or all.
Diff find_changes(Session& session, Timestamp since, std::optional<std::int64_t> workspace);

}  // namespace tfreach::query
