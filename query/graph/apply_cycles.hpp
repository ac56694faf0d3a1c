#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/gaps.hpp"
#include "query/subject.hpp"
#include "schema/apply_cycle.hpp"

namespace tfreach::query {

// An ApplyStep, as it is stored.
struct LoopStep {
  std::string workspace;
  int cycle = 0;
  std::string address;
  ApplyAction action = ApplyAction::create;
  WaitReason reason = WaitReason::reference;
  bool is_dependency = false;
  bool closes = false;
  std::optional<std::string> file;
  std::optional<int> line;
  TFREACH_COLUMNS(workspace, cycle, address, action, reason, is_dependency, closes, file, line)
};

// The loops in the order of one workspace's apply.
struct ApplyLoops {
  std::string workspace;
  std::vector<std::vector<LoopStep>> loops;  // each step waits for the next, and the last for the first
  // The arguments of the applies that get round all of them. The last has none. Empty if no way is known.
  std::vector<std::vector<std::string>> applies;
};

// With a subject, only the loops through it.
std::vector<ApplyLoops> find_apply_loops(Session& session, const std::optional<Subject>& subject);

// Why these workspaces (none means all) may have a loop that is not shown, or may not have one that is.
Gaps apply_order_gaps(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
