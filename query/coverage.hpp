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
  Duration age = 0;  // of the oldest
};

// How old a capture is now, or was as of --at.
Duration age_of(const Session& session, std::string_view captured_at);

// No names means all.
Coverage coverage_of(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
