#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/gaps.hpp"
#include "query/subject.hpp"
#include "query/why/causes.hpp"
#include "schema/certainty.hpp"

namespace tfreach::query {

struct WhyRequest {
  std::optional<std::string> subject;  // none for every workspace
};

struct ExplainedChange {
  std::string workspace;
  std::string address;
  Action action;
  bool creates_first = false;
  std::string deposed;  // the key, for a deposed object
  Cause cause;
  std::string argument;  // that the cause acts on, where one is known
  Certainty certainty = Certainty::certain;
  std::optional<std::size_t> via;  // the position of the change before it; none for a root cause
  std::size_t root = 0;            // the position at which following `via` ends

  bool is_applied() const { return std::holds_alternative<AppliedUpstream>(cause); }
};

struct Explanation {
  std::optional<Subject> subject;
  std::vector<ExplainedChange> changes;  // those asked about, and all that leads to them
  std::size_t asked = 0;                 // how many were asked about; those come first
  bool has_plan = false;                 // one of the workspaces asked about has a plan
  bool is_partial = false;               // one of their plans is partial
  std::size_t only_moved = 0;            // the objects that are moved or imported, and otherwise stay as they are
  Gaps gaps;
};

// Gives each planned change one cause. A plan records what changes and seldom why, so the cause is the first of these
// that fits what the plan does record:
//   1. a flow from something that changes too, or that has changed in another workspace;
//   2. a block that it reads, which gains or loses an instance;
//   3. where the plan blames some other change without naming it, the nearest one that it depends on;
//   4. nothing else, which makes it a root cause.
// If a plan replaces a subnet for its `cidr_block` and a server for its `subnet_id`, the flow from the subnet's `id`
// explains the server. No flow leads to `cidr_block`, so the subnet is the root cause of both.
Explanation explain_changes(Session& session, const WhyRequest& request);

}  // namespace tfreach::query
