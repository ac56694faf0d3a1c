#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// One way to read a subject as `[WORKSPACE:]REST`. Colons also occur in workspace names, keys and ARNs, so one text may
// have several. The views refer to that text.
struct SubjectSplit {
  std::optional<std::int64_t> workspace_id;  // none if all of the text is the rest
  std::string_view workspace;
  std::string_view rest;
};

// First the text as a whole, and then a split at each colon that follows the name of a workspace, from left to right.
std::vector<SubjectSplit> splits_of(Session& session, std::string_view text);

// The id of the workspace of that name, if it has an export at the session's time.
std::optional<std::int64_t> find_workspace(Session& session, std::string_view name);

}  // namespace tfreach::query
