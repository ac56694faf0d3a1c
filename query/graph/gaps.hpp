#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/gaps.hpp"
#include "query/subject.hpp"

// What the declared graph leaves out. An empty list of workspaces means all.
namespace tfreach::query {

struct GraphGaps {
  std::vector<std::string> workspaces;  // those that the answer rests on
  Gaps all;
};

// The gaps of an answer that follows no link.
GraphGaps gaps_inside(Session& session, const std::vector<std::string>& workspaces);

// The gaps of an answer that follows every link from these workspaces.
GraphGaps gaps_with_links(Session& session, const std::vector<std::string>& workspaces);

// The gaps of an answer about what depends on the subject, which has found these nodes in these workspaces.
GraphGaps gaps_of_dependents(Session& session, const std::vector<std::string>& workspaces, const Subject& subject,
                             const std::vector<std::int64_t>& dependents);

// The remote-state readers of these workspaces that lead to no workspace, and whose block passes the filter.
Gaps unlinked_readers(Session& session, const std::vector<std::string>& workspaces, const NodeFilter& filter = nullptr);

}  // namespace tfreach::query
