#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "query/gaps.hpp"
#include "query/lint/finding.hpp"
#include "query/session.hpp"

namespace tfreach::query {

struct LintRequest {
  std::optional<std::string> subject;  // none for every workspace
  std::vector<LintRule> rules;         // none for all
  bool installed = false;              // also report what stands in modules that `terraform init` installed
  std::optional<Timestamp> stale_before;
};

struct LintResult {
  std::vector<std::string> workspaces;  // asked about; none for all
  Findings findings;                    // by workspace, file and line
  std::size_t in_installed = 0;         // findings left out
  Gaps gaps;
};

LintResult lint(Session& session, const LintRequest& request);

}  // namespace tfreach::query
