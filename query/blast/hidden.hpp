#pragma once

#include <vector>

#include "query/blast/start.hpp"
#include "query/gaps.hpp"

namespace tfreach::query {

// The places where the spread could have gone on, had the store known more.
Gaps what_may_hide_effects(Session& session, const Start& start, const std::vector<Arrival>& arrivals);

}  // namespace tfreach::query
