#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/blast/spread.hpp"
#include "query/subject.hpp"

namespace tfreach {
struct Snapshot;
}

namespace tfreach::query {

// Where a blast starts. Each function throws an Error for what cannot be asked.
struct Seeds {
  std::vector<Hit> hits;
  std::vector<std::int64_t> nodes;      // whose dependents are at least ordered after the change
  std::optional<std::int64_t> settled;  // the workspace of a proposed plan
  bool errored = false;                 // that plan failed
  std::vector<std::string> workspaces;
  std::vector<std::string> limits;
};

// As `terraform plan -replace`.
Seeds replacing(Session& session, const std::vector<Subject>& subjects);

// As `terraform plan -destroy -target`, which also destroys all that depends on the target.
Seeds destroying(Session& session, const std::vector<Subject>& subjects);

// A new known value for these arguments.
Seeds changing(Session& session, const std::vector<Subject>& subjects, const std::vector<std::string>& arguments);

// The changes of a plan that is not in the store. Without a name, its workspace is the one that has its objects.
Seeds proposing(Session& session, const Snapshot& plan, const std::optional<std::string>& workspace);

}  // namespace tfreach::query
