#pragma once

#include <vector>

#include "query/blast/blast.hpp"
#include "query/blast/spread.hpp"

namespace tfreach::query {

// The strongest effect on each instance, each with the one that leads to it, in no order. An instance that holds a
// dangling id has an effect for that too. With `are_of_plans`, the subjects are the changes of plans, and one stops
// being a subject where another workspace does something graver to it.
std::vector<Effect> strongest_effects(const std::vector<Arrival>& arrivals, bool are_of_plans);

}  // namespace tfreach::query
