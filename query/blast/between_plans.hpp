#pragma once

#include <vector>

#include "query/blast/start.hpp"

// A plan says all that its own changes do in its workspace, so the stored flows are not followed there. But it may not
// have seen what comes from elsewhere. If `network` and `app` each have a real plan, that of `app` was made on the old
// outputs of `network`. A predicted plan has seen the other predicted ones, and nothing that comes by way of a
// workspace outside the trees. Such news does follow the stored flows, in a second spread.
namespace tfreach::query {

// With one real plan, what comes back to its workspace is left to a second plan, and is only a gap.
inline bool is_of_one_plan(const Start& start) { return !start.is_edit && start.planned.size() == 1; }

// Whether the arrival brings a value from elsewhere into a workspace whose plan has not seen it.
bool is_news_to_plan(const Start& start, const Arrival& arrival);

// The arrivals of both spreads, without those at pasted ids that a plan mends.
std::vector<Arrival> spread_between_plans(Session& session, const Start& start, const std::vector<Arrival>& first);

}  // namespace tfreach::query
