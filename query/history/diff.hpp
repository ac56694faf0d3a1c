#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/coverage.hpp"
#include "query/history/event.hpp"

namespace tfreach::query {

struct DiffRequest {
  // One moment twice, or the ends of a whole day, which stands for each workspace's first export of that day.
  // Without them, each workspace's latest export is compared with the one before.
  std::optional<Timestamp> since;
  std::optional<Timestamp> day_end;
  std::optional<std::string> workspace;  // none for all
};

// The times of the two exports of a workspace that are compared.
struct Comparison {
  std::string workspace;
  std::optional<Timestamp> from;  // none for a new workspace
  Timestamp to = 0;
  std::vector<Event> changes;
};

struct Diff {
  std::vector<Comparison> comparisons;
  std::vector<Gap> gaps;
};

// What is different at the session's time from how it was then.
Diff find_changes(Session& session, const DiffRequest& request);

}  // namespace tfreach::query
