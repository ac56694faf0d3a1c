#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/coverage.hpp"

namespace tfreach::query {

struct StatusRequest {
  std::vector<std::string> workspaces;  // none for all
};

struct WorkspaceStatus : LatestExport {
  std::optional<std::string> terraform_version;
  std::int64_t instances = 0;
  std::int64_t pending = 0;  // those that the plan would change or read
  std::optional<std::int64_t> arguments_checked, arguments_reproduced;
  std::optional<std::string> root, owner, repository, revision;
  TFREACH_COLUMNS(workspace, captured_at, inputs, terraform_version, errored, complete, instances, pending,
                  arguments_checked, arguments_reproduced, root, owner, repository, revision)

  Duration age = 0;
  std::vector<WorkspaceWarning> warnings;
};

std::vector<WorkspaceStatus> status(Session& session, const StatusRequest& request);

}  // namespace tfreach::query
