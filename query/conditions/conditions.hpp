#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/subject.hpp"

namespace tfreach::query {

// What does not happen when a condition fails.
struct Blocked {
  std::vector<std::string> resources;  // and data sources
  std::vector<std::string> outputs;    // of the root module
  std::size_t count = 0;               // of both, named or not
};

struct Conditions {
  // workspace, address, kind, expression, error_message, status, decided, file, line, note, fails_run
  Table rows;
  std::vector<Blocked> blocked;  // by row
};

// Those of the subject and those whose failure blocks it now, or all. `statuses` may hold `none`; empty means any.
// Each may block the whole workspace, so only `most_named` of what it blocks are kept.
Conditions find_conditions(Session& session, const std::optional<Subject>& subject,
                           const std::vector<std::string>& statuses, std::size_t most_named);

}  // namespace tfreach::query
