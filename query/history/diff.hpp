#pragma once

#include "query/history/timeline.hpp"

namespace tfreach::query {

struct Diff {
  std::vector<Event> changes;
  Table compared{{"workspace", "from", "to"}};  // the times of the two exports; no `from` for a new workspace
  std::vector<std::string> limits;              // what the comparison could not see, in sentences
};

// A moment, or a whole day, which stands for each workspace's first export of that day.
struct Since {
  Timestamp start = 0;
  Timestamp end = 0;
};

// What is different at the session's time from how it was then, in one workspace or all.
Diff find_changes(Session& session, Since since, std::optional<std::int64_t> workspace);

}  // namespace tfreach::query
