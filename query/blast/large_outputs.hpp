#pragma once

#include <span>
#include <vector>

#include "query/blast/spread.hpp"

namespace tfreach::query {

// An output that is a map of 300 subnets may have 300 readers, each of which uses one. Sending every part to every
// reader makes 90,000 arrivals and took 6 s. So spread.sql holds back what arrives at an output of many parts, and this
// gives those arrivals again, each with a `reader` that it concerns and the path that is `linked` to that. A reader
// that takes many parts as one value gets one of each kind, since more would lead to nothing new.
std::vector<Arrival> addressed_to_readers(Session& session, std::span<const Arrival> arrivals);

}  // namespace tfreach::query
