#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "cli/answer.hpp"
#include "query/coverage.hpp"

namespace tfreach::cli {

// How many gaps an answer has. Every sentence that says that there is nothing goes through this.
struct GapCount {
  std::size_t count = 0;

  explicit operator bool() const { return count > 0; }

  // One line. Without a gap it is `proven`, and otherwise it says that the `question` is open:
  //   No cycles.
  //   Cannot tell whether there is a cycle: 2 gaps could hide it.
  std::string unless_any(std::string_view proven, std::string_view question) const;
};

// Says what an answer about these workspaces (names may repeat; none means all) rests on. In JSON:
//   coverage: {workspaces: [{workspace, captured_at, inputs, errored, complete}], workspaces_in_store,
//              limits: [text], gaps: [{code, workspace, message}]}
//   warnings: [{workspace, code, message}]
// `gaps` has only what bears on this answer. `limits` and `warnings` have the remarks, and all that the workspaces
// lack.
GapCount add_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                      query::Gaps gaps);

}  // namespace tfreach::cli
