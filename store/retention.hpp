#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schema/time.hpp"

namespace tfreach::store {

// How much history stays. A workspace's latest capture always does.
struct Keep {
  std::int64_t captures = 1;
  std::optional<Timestamp> since;  // also every capture that an answer as of this time or later needs
};

// Both ends are part of it.
struct Period {
  Timestamp from = 0;
  Timestamp to = 0;
};

struct Removal {
  struct Workspace {
    std::string name;
    std::int64_t captures = 0;
    std::int64_t rows = 0;
  };
  std::vector<Workspace> workspaces;  // those that lost something
  bool erased = true;                 // false if a reader kept the old pages from being overwritten yet
};

// Each works in one transaction, and then rewrites the file so that no byte of what it removed stays in it.
// For `prune`, no names means all workspaces.
Removal prune(const std::string& path, const std::vector<std::string>& workspaces, const Keep& keep, bool dry_run);
Removal forget(const std::string& path, const std::vector<std::string>& workspaces);

// Leaves each workspace as if its one capture of the period, or else its latest, had never been ingested.
Removal forget_capture(const std::string& path, const std::vector<std::string>& workspaces,
                       const std::optional<Period>& period);

}  // namespace tfreach::store
