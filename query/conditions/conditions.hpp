#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/graph/gaps.hpp"
#include "schema/condition.hpp"

namespace tfreach::query {

struct ConditionsRequest {
  std::optional<std::string> subject;  // its own conditions, and those whose failure blocks it now; none for all
  std::vector<std::optional<ConditionStatus>> statuses;  // empty for any; nullopt selects those without a result
  // Each condition may block its whole workspace. With `brief`, an answer about whole workspaces names only a few.
  bool brief = false;
};

struct ConditionResult {
  std::string workspace;
  std::string address;
  ConditionKind kind = ConditionKind::unknown;
  std::optional<std::string> expression, error_message, file, note;
  std::optional<ConditionStatus> status;
  std::optional<Phase> decided;
  std::optional<int> line;
  bool fails_run = false;  // a check block only warns
  TFREACH_COLUMNS(workspace, address, kind, expression, error_message, status, decided, file, line, note, fails_run)

  // What does not happen when it fails.
  std::vector<std::string> blocked_resources;  // and data sources
  std::vector<std::string> blocked_outputs;    // of the root module
  std::size_t blocked_count = 0;               // of both, named or not

  bool has_failed() const { return status > ConditionStatus::unknown; }
};

struct Conditions {
  std::vector<ConditionResult> results;
  GraphGaps gaps;
  bool lacks_source = false;  // one of the workspaces has no source
};

Conditions find_conditions(Session& session, const ConditionsRequest& request);

}  // namespace tfreach::query
