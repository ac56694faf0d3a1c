#pragma once

#include <cstdint>
#include <vector>

#include "store/rows.hpp"

namespace tfreach::store {

// A plan that failed before it read the state does not say that anything is gone. Adds to `next` what `present` knows
// of the objects that it omits, without their planned actions, and a warning. Both are in the order of
// history_tables(), and hold lasting ids.
void carry_omitted_instances(const std::vector<Rows>& present, std::vector<Rows>& next, std::int64_t workspace);

}  // namespace tfreach::store
