#pragma once

#include <vector>

#include "query/blast/blast.hpp"
#include "query/blast/spread.hpp"

namespace tfreach::query {

// The strongest effect on each instance, each with the one that leads to it, in no order. An instance that holds a
// dangling id has an effect for that too.
std::vector<Effect> strongest_effects(const std::vector<Arrival>& arrivals);

}  // namespace tfreach::query
