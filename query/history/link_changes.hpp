#pragma once

#include <map>
#include <optional>
#include <vector>

#include "query/history/baseline.hpp"
#include "query/history/event.hpp"

namespace tfreach::query {

// The links between workspaces that came or went, by the id of the workspace that reads. `workspace` narrows that to
// one reader. The other end of a link can be anywhere, so `baselines` must have every workspace.
std::map<std::int64_t, std::vector<Event>> find_link_changes(Session& session, const std::vector<Baseline>& baselines,
                                                             std::optional<std::int64_t> workspace, Gaps& gaps);

}  // namespace tfreach::query
