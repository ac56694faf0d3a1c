#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// What the store had to go on for some workspaces.
struct Coverage {
  Table workspaces;  // workspace, captured_at, inputs, errored, complete
  Table warnings;    // workspace, code, message
  Table gaps;        // workspace, message: what follows from the inputs that it lacks
  std::int64_t workspaces_in_store = 0;
  Duration age = 0;  // of the oldest, now or as of --at
};

// No names means all.
Coverage coverage_of(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
