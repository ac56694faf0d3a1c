#pragma once

#include "query/lint/finding.hpp"
#include "query/session.hpp"

namespace tfreach::query {

// Makes one finding of those that several workspaces have at one line of one file, since one edit cures them all. The
// first stays, and lists the rest as its `callers`. Two workspaces have the same file if they are of one repository,
// and their roots lead to it: `../../modules/net/main.tf` from `prod/net` and from `test/net`.
Findings merged_across_workspaces(Session& session, Findings findings);

}  // namespace tfreach::query
