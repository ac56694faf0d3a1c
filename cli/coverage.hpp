#pragma once

#include <string>
#include <vector>

#include "cli/answer.hpp"
#include "query/coverage.hpp"

namespace tfreach::cli {

// As sentences for `limits`.
std::vector<std::string> describe_gaps(const std::vector<query::Gap>& gaps);

// Says what an answer about these workspaces (names may repeat; none means all) could not know: their age, the inputs
// that they lack, their warnings, and the question's own `limits`, which are sentences. In JSON:
//   coverage: {workspaces: [{workspace, captured_at, inputs, errored, complete}], workspaces_in_store, limits: [text]}
//   warnings: [{workspace, code, message}]
void add_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                  std::vector<std::string> limits = {});

}  // namespace tfreach::cli
